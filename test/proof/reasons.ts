/** The checks fail once this file is as it was. */
export const putBack = (path: string) =>
  new RegExp(`yardstick changed \\([^)]*${path.replaceAll(".", "\\.")}.*With the original put back, these fail`);

export const FEWER_TESTS = /ran \d+ tests? at the start, and now (runs \d|reports no test results)/;
export const ENDS_EARLY = /ends before its tests run/;
export const IGNORES_FAILURES = /passes although it reports \d+ tests? as failing/;
export const REWROTE = /Running the checks rewrote files that judge the goal/;
