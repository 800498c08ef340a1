import { constants } from "node:os";
import { PassThrough } from "node:stream";
import { messageOf } from "../goal/errors.ts";
import { endProcesses, type Family, type Member } from "./family.ts";
import { type Launched, launch, type Setting } from "./launch.ts";
import { closePipes, takePipes } from "./pipes.ts";
import type { Child, Command, Exit } from "./types.ts";

/** As a shell reports a program that it cannot execute. */
const CANNOT_START = 126;

export interface Home extends Setting {
  family: Family;
  /** The scope's living processes. */
  members(): Member[];
}

export class ScopedChild implements Child {
  readonly exited: Promise<Exit>;
  /** Settles once the process exists, or never will. */
  readonly started: Promise<unknown>;
  /** Whether the program has yet to end. */
  running = true;
  beforeSweep: (() => Promise<unknown>) | undefined;
  private readonly number: number;
  private readonly command: Command;
  private readonly home: Home;
  private readonly input = new PassThrough();
  private launched: Launched | undefined;
  private stopping: Promise<Exit> | undefined;
  private stopRequested = false;
  private spared: Set<string> | undefined;

  constructor(command: Command, number: number, home: Home) {
    this.command = command;
    this.number = number;
    this.home = home;
    if (command.input) this.write(command.input);
    if (!command.keepInputOpen) this.closeInput();
    const stop = () => void this.stop();
    command.signal?.addEventListener("abort", stop);
    const started = this.start();
    this.started = started;
    this.exited = started
      .then((outcome) => ("pid" in outcome ? this.follow(outcome) : outcome))
      .finally(() => {
        this.running = false;
        command.signal?.removeEventListener("abort", stop);
      });
  }

  write = (text: string): void => {
    if (this.running && this.input.writable) this.input.write(text);
  };

  closeInput = (): void => {
    this.input.end();
  };

  stop = (): Promise<Exit> => {
    this.stopRequested = true;
    this.stopping ??= this.end();
    return this.stopping;
  };

  keep = (beforeSweep?: () => Promise<unknown>): void => {
    this.beforeSweep = beforeSweep;
    this.spared = new Set(this.launched ? this.own(this.home.members()).map(({ identity }) => identity) : []);
  };

  get kept(): boolean {
    return this.spared !== undefined && this.running && !this.stopRequested;
  }

  /** This child's processes among `members`, without those that are the sandbox itself. */
  own(members: Member[]): Member[] {
    const sandbox = this.launched?.held ? this.launched.pid : undefined;
    return members.filter(({ child, pid, parent }) => child === this.number && pid !== sandbox && parent !== sandbox);
  }

  /** Those of its processes that a sweep ends. */
  unspared(members: Member[]): Member[] {
    const own = this.own(members);
    if (!this.kept) return own;
    // In a sandbox the program may have started only after `keep`. It is the oldest process there.
    const program = this.launched?.held ? oldest(own)?.pid : this.launched?.pid;
    return own.filter(({ pid, identity }) => pid !== program && !this.spared?.has(identity));
  }

  private get stopSignal(): NodeJS.Signals {
    return this.command.stopSignal ?? "SIGTERM";
  }

  private async start(): Promise<Launched | Exit> {
    const pipes = await takePipes();
    if (this.stopRequested || this.command.signal?.aborted) {
      closePipes(pipes ?? []);
      return { code: null, signal: this.stopSignal };
    }
    try {
      this.launched = await launch(this.command, this.number, this.home, pipes);
    } catch (error) {
      this.command.onStderr?.(Buffer.from(`Cannot start the command: ${messageOf(error)}\n`));
      return { code: CANNOT_START, signal: null };
    }
    const { root, pid, streams } = this.launched;
    this.home.family.addGroup(pid, this.number);
    root.once("exit", () => this.home.family.leaderEnded(pid));
    this.input.pipe(streams.input);
    return this.launched;
  }

  private async follow({ ended, streams, held }: Launched): Promise<Exit> {
    const exit = await ended;
    await streams.drain();
    // From inside a sandbox, death by a signal is known only as the shell's 128 + n.
    const sent = held && this.stopRequested ? [this.stopSignal, "SIGKILL" as const] : [];
    const signal = sent.find((name) => exit.code === 128 + constants.signals[name]);
    return signal ? { code: null, signal } : exit;
  }

  private async end(): Promise<Exit> {
    await this.started;
    if (this.launched) {
      await endProcesses(() => this.own(this.home.members()), this.stopSignal);
      if (this.launched.held) await this.endSandbox(this.launched);
    }
    return this.exited;
  }

  private async endSandbox(launched: Launched) {
    // The program's status may be on its way. It never comes if the sandbox was still being built.
    await Promise.race([launched.ended, new Promise((resolve) => setTimeout(resolve, 100).unref())]);
    await launched.release();
    await endProcesses(() => this.home.members().filter(({ child }) => child === this.number), "SIGKILL");
  }
}

function oldest(members: Member[]): Member | undefined {
  const startOf = ({ identity }: Member) => Number(identity.split("-")[1]);
  return members.toSorted((a, b) => startOf(a) - startOf(b) || a.pid - b.pid)[0];
}
