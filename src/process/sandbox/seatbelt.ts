import { movableParents, type Rule } from "./rules.ts";

const DEVICES = `(regex #"^/dev/(null|zero|u?random|tty.*|ptmx|dtracehelper|std(in|out|err)|fd/[0-9]+)$")`;

/** Arguments for macOS's `sandbox-exec`. The last rule that matches wins. Paths go in as parameters, never as code. */
export function seatbeltArguments(program: readonly string[], rules: Rule[]): string[] {
  const pins = movableParents(rules);
  const paths = [...rules.map(({ path }) => path), ...pins];
  const parameter = (path: string) => `(param "P${paths.indexOf(path)}")`;
  const profile = [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    `(allow file-write* ${DEVICES})`,
    ...rules.flatMap(({ path, access }) => {
      const within = `(subpath ${parameter(path)})`;
      // Metadata stays readable, so that a path through a hidden folder to a writable one can be resolved.
      const read = access === "hidden" ? "deny" : "allow";
      return [
        `(${read} file-read-data file-read-xattr ${within})`,
        `(${read} network-outbound (remote unix-socket ${within}))`,
        `(${access === "writable" ? "allow" : "deny"} file-write* ${within})`,
      ];
    }),
    ...pins.map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`),
  ];
  return [...paths.flatMap((path, index) => ["-D", `P${index}=${path}`]), "-p", profile.join("\n"), "--", ...program];
}
