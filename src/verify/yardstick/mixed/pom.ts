import { blanked, spliced } from "../blocks.ts";
import { holdsAll } from "../weakening.ts";

const ELEMENT =
  /<plugin>[\s\S]*?<\/plugin>|<(skip\w*|maven\.test\.[\w.]+|(?:surefire|failsafe|jacoco)\.[\w.]+|test|groups|excludedGroups|argLine|testFailureIgnore|test(?:Source|Output)Directory)\s*>[\s\S]*?<\/\1\s*>/g;
const JUDGING_PLUGIN = /surefire|failsafe|jacoco|<skip|<test(Ex|In)cludes|src\/test|test-classes/;

function judgingElements(pom: string) {
  return [...blanked(pom, /<!--[\s\S]*?-->/g).matchAll(ELEMENT)]
    .filter(([element, property]) => property || JUDGING_PLUGIN.test(element))
    .map(({ 0: text, 1: property, index: start }) => ({
      key: property ?? /<artifactId>\s*([^<\s]+)/.exec(text)?.[1],
      text,
      start,
      end: start + text.length,
    }));
}

/** The POM with the test plugins, and the properties that steer them, as they were. */
export function restorePom(before: string, after: string): string {
  const [was, is] = [judgingElements(before), judgingElements(after)];
  const texts = (elements: typeof was) => elements.map(({ text }) => text);
  if (was.length === is.length && holdsAll(texts(is), texts(was))) return after;
  const originals = Map.groupBy(was, ({ key }) => key);
  const restored = spliced(
    after,
    is.map((element) => ({ ...element, text: originals.get(element.key)?.shift()?.text ?? "" })),
  );
  // An element that was removed has no place to go back to.
  return [...originals.values()].some((left) => left.length > 0) ? before : restored;
}
