/** Wide, so that the program wraps no line, and with line breaks left as they are written. */
const SET_UP = "stty -echo -onlcr cols 500 rows 50";

/**
 * A command that runs a shell line with a terminal as its input and output, and exits as that line does.
 * A terminal has one output, so what the line writes to standard error arrives on standard output.
 */
export function underPseudoTerminal(commandLine: string): readonly [string, ...string[]] {
  if (process.platform === "darwin") {
    // This `script` refuses a socket as its input.
    return ["/bin/sh", "-c", 'cat | script -q /dev/null /bin/sh -c "$1"', "sh", `${SET_UP}\n${commandLine}`];
  }
  // This one hands the line to $SHELL, which need not be a POSIX shell.
  const script = 'USER_SHELL=$SHELL SHELL=/bin/sh exec script --quiet --return --echo never --command "$1" /dev/null';
  return ["/bin/sh", "-c", script, "sh", `SHELL=\${USER_SHELL:-$SHELL}; unset USER_SHELL; ${SET_UP}\n${commandLine}`];
}

const END_OF_INPUT = "\x04";

/**
 * What to type on a terminal so that a program reads this text and then the end of its input.
 * Control characters would act as keys, and are left out. A terminal drops the end of a long line, so one goes in parts.
 */
export function asKeystrokes(text: string): string {
  const lines = text.replace(/[^\P{Cc}\t\n]/gu, "").replace(/[^\n]{250}(?=[^\n])/gu, `$&${END_OF_INPUT}`);
  return `${lines.endsWith("\n") ? lines : `${lines}\n`}${END_OF_INPUT}`;
}
