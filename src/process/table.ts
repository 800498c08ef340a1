import { procTable } from "./table-proc.ts";
import { psTable } from "./table-ps.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Tells this process from a later one with the same pid. */
  identity: string;
  /** With that of the children it has waited for, where the system counts it. */
  cpuMs: number;
  /** From the environment that the process started with. */
  variable(name: string): string | undefined;
  /** The soft limit on resident memory in KiB, where the system shows it. */
  residentLimit(): number | undefined;
  /** Wall-clock time, where the system gives it. */
  startedAt?: number;
}

/** The living processes of the machine. Zombies are left out. */
export interface ProcessTable {
  get(pid: number): ProcessEntry | undefined;
  all(): ProcessEntry[];
  /** Returns a cheaper `all` that lists at least the processes started from now on. */
  fromNow(): () => ProcessEntry[];
}

export const processTable: ProcessTable = process.platform === "linux" ? procTable : psTable;
