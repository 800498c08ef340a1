import {
  type Component,
  isKeyRelease,
  type KeyId,
  matchesKey,
  ProcessTerminal,
  TuiAltScreen,
  VStack,
} from "@earendil-works/pi-tui";
import type { GoalStatus } from "../library/status.ts";
import { type Line, lines } from "../views/line.ts";
import { type CommandHelp, Input } from "./input.ts";
import { accent, fitted, hints, paint } from "./paint.ts";
import { Panel } from "./panel.ts";
import { Lines, scrolling, wrapped } from "./scroll.ts";

const LOG_LINES = 6000;

type Keys = [key: string, effect: string][];

/** Something to read, in place of the activity. It is thrown away when it closes. */
export interface Page {
  title: string;
  body: Lines;
  closed: AbortSignal;
}

interface Question {
  text: string;
  choices: [key: KeyId, effect: string][];
  answer(key: KeyId | null): void;
}

/** What is on the terminal: the panel, the activity or a page, the input line or a question, and a row of keys. */
export class Screen {
  readonly #tui = new TuiAltScreen(new ProcessTerminal(), true, undefined, {
    wheelScrollLines: "auto",
    scrollToEndIndicator: () => accent(" ↓ Ctrl+End for the latest "),
  });
  readonly input: Input;
  readonly #panel = new Panel(this.#tui.terminal);
  readonly #log = new Lines(LOG_LINES);
  readonly #activity = scrolling(this.#log, "end");
  readonly #keys: () => Keys;
  #page: (Page & { view: Component; close(): void }) | null = null;
  #question: Question | null = null;
  #busy: string | null = null;
  #isClosed = false;

  /** `keys` gives the bottom row. */
  constructor(commands: CommandHelp[], keys: () => Keys) {
    this.input = new Input(this.#tui, commands);
    this.#keys = keys;
    this.#tui.addInputListener((data) => (isKeyRelease(data) || this.#takes(data) ? { consume: true } : undefined));
    this.#arrange();
  }

  get page(): Page | null {
    return this.#page;
  }

  start(): void {
    this.#tui.start();
  }

  /** Gives the terminal back for good. A question, open or still to come, gets no answer. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#answer(null);
    this.closePage();
    await this.#stop();
  }

  /** Hands the terminal to another program for a while. */
  async away(work: () => unknown): Promise<void> {
    await this.#stop();
    try {
      await work();
    } finally {
      if (!this.#isClosed) this.start();
    }
  }

  onKey(key: KeyId, action: () => void, applies = () => true): void {
    this.#tui.addInputListener((data) => {
      if (!matchesKey(data, key) || !applies()) return undefined;
      action();
      this.redraw();
      return { consume: true };
    });
  }

  showStatus(status: GoalStatus): void {
    // A command that starts the goal makes it active a moment before its process is up.
    const running = status.running || this.#busy !== null;
    if (this.#panel.show({ ...status, running }, Date.now())) this.redraw();
  }

  log(more: Line[]): void {
    if (more.length === 0) return;
    this.#log.add(more);
    this.redraw();
  }

  clearLog(): void {
    this.#log.set([]);
  }

  showLatest(): void {
    this.closePage();
    this.#activity.scrollToEnd();
  }

  /** Says what the view is waiting for, in the bottom row. */
  setBusy(text: string | null): void {
    this.#busy = text;
    this.redraw();
  }

  openPage(title: string, content: Line[], follow: "end" | "none" = "none"): Page {
    this.closePage();
    const [body, life] = [new Lines(), new AbortController()];
    body.set(content);
    this.#page = { title, body, closed: life.signal, view: scrolling(body, follow), close: () => life.abort() };
    this.#arrange();
    return this.#page;
  }

  closePage(): void {
    this.#page?.close();
    this.#page = null;
    this.#arrange();
  }

  /** Waits for one of the keys. Null for Esc or Ctrl+C. */
  ask(text: string, choices: Question["choices"]): Promise<KeyId | null> {
    if (this.#isClosed) return Promise.resolve(null);
    return new Promise((answer) => {
      this.#question = { text, choices, answer };
      this.#arrange();
    });
  }

  #answer(key: KeyId | null): void {
    this.#question?.answer(key);
    this.#question = null;
    this.#arrange();
  }

  bell(): void {
    this.#tui.terminal.write("\u0007");
  }

  redraw(): void {
    this.#tui.requestRender();
  }

  async #stop(): Promise<void> {
    // Keys that are still on their way would land in the shell.
    await this.#tui.terminal.drainInput(300);
    this.#tui.stop({ preserveScreen: true });
  }

  /** A question takes every key, and a page takes Esc. */
  #takes(data: string): boolean {
    const isEscape = matchesKey(data, "escape");
    if (this.#question) {
      const [key] =
        this.#question.choices.find(([key]) => matchesKey(data.length === 1 ? data.toLowerCase() : data, key)) ?? [];
      if (key || isEscape || matchesKey(data, "ctrl+c")) this.#answer(key ?? null);
      return true;
    }
    if (!isEscape || !this.#page || this.input.isShowingAutocomplete()) return false;
    this.closePage();
    return true;
  }

  #arrange(): void {
    const [page, question] = [this.#page, this.#question];
    const title = rows(() => (page ? [` ${accent(paint("heading", page.title))}`] : []));
    const asking = rows((width) => {
      const rule = paint("warn", "─".repeat(width));
      const text = lines("heading", question?.text ?? "", " ").flatMap((line) => wrapped(line, width - 1));
      return [rule, ...text, rule];
    });
    this.#tui.setLayoutRoot(
      new VStack([
        { component: this.#panel, shrink: 1, minSize: 1 },
        { component: title, shrink: 0 },
        { component: page?.view ?? this.#activity, basis: 0, grow: 1, minSize: 2 },
        { component: question ? asking : this.input, shrink: 0 },
        { component: rows(() => [` ${this.#bottomRow()}`]), shrink: 0 },
      ]),
    );
    this.#tui.setFocus(question ? null : this.input);
    this.redraw();
  }

  #bottomRow(): string {
    if (this.#question) return hints([...this.#question.choices.map(labelled), ["Esc", "back"]]).join("   ");
    if (this.#busy) return paint("warn", `${this.#busy}…`);
    const reading: Keys = [
      ["Esc", "back"],
      ["PgUp PgDn", "scroll"],
    ];
    return hints(this.#page ? reading : this.#keys()).join("   ");
  }
}

function labelled([key, effect]: [KeyId, string]): Keys[number] {
  return [key.toUpperCase().replace("CTRL", "Ctrl"), effect];
}

function rows(draw: (width: number) => string[]): Component {
  return { render: (width) => draw(width).map((row) => fitted(row, width)), invalidate() {} };
}
