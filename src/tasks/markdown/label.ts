const NUMBER = String.raw`\d{1,9}(?:[.-]\d{1,9}){0,4}[a-z]?`;
const WORDED = `(?:task|story|user story|任务) ?#?${NUMBER}`;
// "P1" alone is a priority.
const CODED = String.raw`(?!p\d(?![\w.-]))(?:[a-z]{1,12}(?:-[a-z]{1,12}){0,2}[-_]|[a-z]{1,4})${NUMBER}`;
const ID = `${WORDED}|${CODED}`;
const SEPARATOR = String.raw`(?:\s?[:：]|[.)]?\s[-–—]\s|[.)]\s)`;

const FORMS = [
  String.raw`(?:\*\*|__)\[?(${ID}|${NUMBER})\]?[:：.]?(?:\*\*|__)${SEPARATOR}?`,
  String.raw`\[(${ID})\](?!\()${SEPARATOR}?`,
  String.raw`(?:\*\*)?(${ID})${SEPARATOR}`,
  String.raw`(?:\*\*)?((?:t-?|us-|task[- ])${NUMBER})\s`,
  String.raw`(?:\*\*)?(\d{1,4}(?:\.\d{1,4})*(?=[.):]\s)|\d{1,4}(?:\.\d{1,4})+(?=\s))[.):]?`,
];
const LABEL = new RegExp(`^(?:${FORMS.join("|")})`, "i");
const WHOLE_ID = new RegExp(`^(?:${ID}|#?${NUMBER})$`, "i");

export interface Label {
  id: string | null;
  title: string;
  /** The id with what is written round it, such as `**T1** `. */
  lead: string;
}

/** Parts the text of a box or a heading into its id and its title. */
export function readLabel(given: string): Label {
  const text = undecorated(given);
  const [lead = "", ...ids] = LABEL.exec(text) ?? [];
  const rest = text.slice(lead.length).trim();
  if (!lead || !rest) return { id: null, title: text.replace(/^\*\*([^*]+)\*\*$/, "$1"), lead: "" };
  const isBoldThroughout = lead.split("**").length === 2;
  return {
    id: ids.find(Boolean) ?? null,
    title: (isBoldThroughout ? rest.replace("**", "") : rest.replace(/^\*\*([^*]+)\*\*$/, "$1")) || rest,
    lead: `${(isBoldThroughout ? lead.replace("**", "") : lead).trim()} `,
  };
}

/** Agents strike out what they finish, or put a tick beside it. That does not make it another task. */
function undecorated(text: string): string {
  const spaced = text.replace(/\s+/g, " ");
  return spaced.replace(/^✅ ?| ?(?:✅|[✓✔]\uFE0F?|\((?:done|completed?)\))$/giu, "").replace(/^~~(.+)~~$/, "$1");
}

export function isId(text: string): boolean {
  return WHOLE_ID.test(text);
}

export function isBareNumber(id: string): boolean {
  return /^\d/.test(id);
}

/** The id in a heading that names a task, and not a phase, a version or a numbered chapter. */
export function headingId(text: string, level: number): string | null {
  const { id } = readLabel(text);
  if (id === null || /^(?:[mqv]\d|phase|sprint|stage|milestone|epic|week|day|part|tier|wave)/i.test(id)) return null;
  return level >= (isBareNumber(id) ? 3 : 2) ? id : null;
}
