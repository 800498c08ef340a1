import {
  type AutocompleteProvider,
  CombinedAutocompleteProvider,
  Editor,
  matchesKey,
  type TUI,
} from "@earendil-works/pi-tui";
import { plain } from "../goal/text.ts";
import { accent, paint } from "./paint.ts";

export interface CommandHelp {
  name: string;
  /** What may follow the name. */
  takes?: string;
  does: string;
}

const quiet = (text: string) => paint("quiet", text);
const THEME = {
  borderColor: quiet,
  selectList: { selectedPrefix: accent, selectedText: accent, description: quiet, scrollInfo: quiet, noMatch: quiet },
};

/** The input line, with history, and completion of commands and file names. */
export class Input extends Editor {
  readonly #names: string[];
  #isChoosing = false;

  constructor(tui: TUI, commands: CommandHelp[]) {
    super(tui, THEME, { paddingX: 3, autocompleteMaxVisible: 7 });
    this.#names = commands.map(({ name }) => name);
    this.setAutocompleteProvider(completions(commands));
  }

  override handleInput(data: string): void {
    // The editor drops only ASCII's control characters from a paste.
    super.handleInput(data.replace(/\P{ASCII}+/gu, plain));
    this.#isChoosing = matchesKey(data, "up") || matchesKey(data, "down");
  }

  override render(width: number): string[] {
    const [top = "", first = "", ...rest] = super.render(width);
    return [top, first.replace(/^ {3}/, ` ${accent("›")} `), ...rest];
  }

  /** Enter sends what is typed, unless that is half a command or the user chose from the menu. A guess is never sent. */
  protected override confirmAutocomplete(): "none" | "applied" | "submit" {
    const text = this.getText().trim();
    const isHalf = !this.#names.includes(text) && this.#names.some((name) => name.startsWith(text));
    if (!isHalf && !this.#isChoosing) return "submit";
    super.confirmAutocomplete();
    return "applied";
  }
}

function completions(commands: CommandHelp[]): AutocompleteProvider {
  const files = new CombinedAutocompleteProvider([], process.cwd());
  const items = commands.map(({ name, takes = "", does }) => ({
    value: name,
    label: `${name} ${takes}`.trim(),
    description: does,
  }));
  return {
    async getSuggestions(lines, row, column, options) {
      const typed = lines.join("\n");
      const matching = typed.startsWith("/") ? items.filter(({ value }) => value.startsWith(typed)) : [];
      if (matching.length > 0) return { items: matching, prefix: typed.slice(0, column) };
      const found = options.force ? await files.getSuggestions(lines, row, column, options) : null;
      // An agent chooses file names, and the menu would print them as they are.
      const printable = found?.items.filter(({ value }) => !/[\p{Cc}\p{Bidi_Control}]/u.test(value)) ?? [];
      return found && printable.length > 0 ? { ...found, items: printable } : null;
    },
    applyCompletion: (lines, row, column, item, prefix) =>
      items.some(({ value }) => value === item.value)
        ? { lines: [`${item.value} `], cursorLine: 0, cursorCol: item.value.length + 1 }
        : files.applyCompletion(lines, row, column, item, prefix),
  };
}
