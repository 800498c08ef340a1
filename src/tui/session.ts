import { InputError, messageOf, StorageError } from "../goal/errors.ts";
import { isLive } from "../goal/status.ts";
import type { GoalStatus } from "../library/status.ts";
import { lines } from "../views/line.ts";
import { Attachment } from "./attachment.ts";
import { COMMANDS, leave, obey, type View } from "./commands.ts";
import { Screen } from "./screen.ts";
import { TypingHold } from "./typing.ts";
import { inViewTerms } from "./wording.ts";

const WELCOME = `
Say what should be true when the work is done, and how to check it:

  /goal Move every axios call to fetch --check "npm test"
  /goal follow GOAL.md
  /plan Build a command-line ledger

A goal that is started here from another terminal shows up too.`;

/** The view from opening to leaving. Commands run one at a time, in the order that they were typed. */
export class Session implements View {
  readonly screen = new Screen(COMMANDS, () => this.#keys());
  readonly attachment = new Attachment(this.screen, (error) => this.#ended.reject(error));
  readonly #ended = Promise.withResolvers<void>();
  readonly #closer = new AbortController();
  readonly closing = this.#closer.signal;
  readonly #typing = new TypingHold();
  readonly #unsettled = new Set<Promise<void>>();
  #queue = Promise.resolve();
  #queued = 0;

  readonly close = (): void => this.#ended.resolve();

  /** Gives the goal's last status. The terminal is restored however this ends. */
  async run(id: string | undefined): Promise<GoalStatus | null> {
    const { screen, attachment } = this;
    try {
      await attachment.open(id);
      if (!attachment.goal) screen.log(lines("plain", WELCOME, " "));
      this.#listen();
      screen.start();
      try {
        await this.#ended.promise;
      } finally {
        await this.#windDown();
      }
      return attachment.goal?.status() ?? null;
    } finally {
      attachment.close();
    }
  }

  alongside(work: Promise<unknown>): void {
    const reported = work.then(
      () => {},
      (error) => this.#report(error),
    );
    this.#unsettled.add(reported);
    void reported.then(() => this.#unsettled.delete(reported));
  }

  #listen(): void {
    const { screen } = this;
    const { input } = screen;
    // Deferred, because the editor reports an empty line just before it hands over the text.
    input.onChange = () => queueMicrotask(() => this.#holdWhileTyping());
    input.onSubmit = (line) => {
      if (!line) return;
      input.addToHistory(line);
      // Taken now, since another change may be held by the time that the line's turn comes.
      const shown = this.attachment.shownChange;
      this.#enqueue(() => obey(this, line, shown));
    };
    screen.onKey("ctrl+c", () => this.#interrupt());
    screen.onKey(
      "ctrl+d",
      () => this.#enqueue(() => leave(this)),
      () => input.getText() === "",
    );
    screen.onKey("ctrl+z", () => this.#enqueue(() => screen.away(() => process.kill(0, "SIGTSTP"))));
  }

  /** A pause waits for no other command. One that is under way may be starting the goal, so it is asked for again. */
  #interrupt(): void {
    const { screen, attachment } = this;
    const pause = async () => {
      if (!this.#isLive()) return;
      screen.setBusy("Pausing");
      await attachment.required().pause();
    };
    if (this.#isLive() || this.#queued > 0) {
      if (this.#queued > 0) this.alongside(pause());
      this.#enqueue(pause);
    } else if (screen.input.getText()) screen.input.setText("");
    else if (screen.page) screen.closePage();
    else this.close();
  }

  #enqueue(work: () => Promise<unknown>): void {
    this.#queued += 1;
    this.#queue = this.#queue.then(async () => {
      if (!this.closing.aborted) await work().catch((error) => this.#report(error));
      this.#queued -= 1;
      this.screen.setBusy(null);
      this.attachment.refresh();
      this.#holdWhileTyping();
    });
  }

  /** A line that was sent keeps its hold until it is stored. */
  #holdWhileTyping(): void {
    const isTyping = this.screen.input.getText().trim() !== "" && !this.closing.aborted;
    if (isTyping || this.#queued === 0) this.alongside(this.#typing.set(isTyping ? this.attachment.goal : null));
  }

  async #report(error: unknown): Promise<void> {
    const isExpected = error instanceof InputError || error instanceof StorageError;
    const text = isExpected ? inViewTerms(error.message) : `This is a fault in Goalpost: ${messageOf(error)}`;
    this.screen.showLatest();
    await this.attachment.tell(lines("bad", text, "✗ ", "  "));
  }

  #isLive(): boolean {
    const status = this.attachment.refresh();
    return status !== null && isLive(status.status);
  }

  #keys(): [string, string][] {
    const { status } = this.attachment;
    const steering: [string, string][] = [
      ["Enter", "steer"],
      ["Ctrl+C", "pause"],
    ];
    return [
      ["/", "commands"],
      ...(status && isLive(status.status) ? steering : []),
      ["PgUp PgDn", "scroll"],
      ["Ctrl+D", "leave"],
    ];
  }

  async #windDown(): Promise<void> {
    const { screen } = this;
    this.#closer.abort();
    await screen.close();
    await this.#queue;
    this.#holdWhileTyping();
    await Promise.all(this.#unsettled);
  }
}
