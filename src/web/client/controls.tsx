import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../goal/errors.ts";
import type { Line } from "../../views/line.ts";
import type { ApprovalView, GoalView } from "../model.ts";
import { act, saved, useAnswer } from "./data.ts";
import { Diff } from "./diff.tsx";
import { TaskList } from "./evidence.tsx";
import { When } from "./parts.tsx";

const OUTCOME_MS = 5000;

export function useActions(id: string) {
  const [isBusy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<Line | null>(null);
  const dismiss = () => setOutcome(null);
  useEffect(() => {
    const timer = outcome?.tone === "good" ? setTimeout(dismiss, OUTCOME_MS) : undefined;
    return () => clearTimeout(timer);
  }, [outcome]);

  /** Whether it worked. */
  async function run(action: object): Promise<boolean> {
    setBusy(true);
    const result = await act(id, action).then(
      (text): Line => ({ text, tone: "good" }),
      (error): Line => ({ text: messageOf(error), tone: "bad" }),
    );
    setBusy(false);
    setOutcome(result);
    return result.tone === "good";
  }
  return { isBusy, outcome, dismiss, run };
}

interface Props {
  goal: GoalView;
  actions: ReturnType<typeof useActions>;
}

/** Hands over the fields that are filled in. What was typed is kept unless the action worked. */
function Form(props: {
  class: string;
  send(fields: Record<string, string>): Promise<boolean>;
  children: ComponentChildren;
}) {
  async function submit(form: HTMLFormElement) {
    const filled = [...new FormData(form)].flatMap(([name, text]) => (String(text).trim() ? [[name, text]] : []));
    if (await props.send(Object.fromEntries(filled))) form.reset();
  }
  return (
    <form
      class={props.class}
      onSubmit={(event) => {
        event.preventDefault();
        void submit(event.currentTarget);
      }}
    >
      {props.children}
    </form>
  );
}

export function Controls({ goal: { control, approval, limits }, actions: { isBusy, run } }: Props) {
  if (control === null || approval) return null;
  if (control === "pause") {
    return (
      <button type="button" disabled={isBusy} onClick={() => run({ do: "pause" })}>
        Pause
      </button>
    );
  }
  return (
    <Form class="resume" send={(budget) => run({ do: "resume", budget })}>
      {limits.map(({ name, now, proposed }) => (
        <label key={name + proposed}>
          Max {name}
          <input name={name} placeholder={now} defaultValue={proposed} autocomplete="off" />
        </label>
      ))}
      <button type="submit" class="primary" disabled={isBusy}>
        Resume
      </button>
    </Form>
  );
}

export function Steer({ goal: { question }, actions: { isBusy, run } }: Props) {
  const label = question ? "Answer the agent" : "Steer the agent";
  const button = useRef<HTMLButtonElement>(null);
  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    button.current?.click();
  }
  return (
    <Form class="entry" send={({ text = "" }) => run({ do: "say", text })}>
      <textarea name="text" rows={1} required aria-label={label} placeholder={`${label}…`} onKeyDown={sendOnEnter} />
      <button type="submit" ref={button} disabled={isBusy}>
        Send
      </button>
    </Form>
  );
}

/** An answer names the change that is drawn here, and can be given only once it is drawn. */
export function Approval({ goal, approval, actions }: Props & { approval: NonNullable<GoalView["approval"]> }) {
  const { id, why, paths, isPlan } = approval;
  const loaded = useAnswer<ApprovalView>(`goals/${goal.id}/approvals/${id}`, goal.stamps.work);
  const heading = isPlan ? "A plan waits for your approval" : "A change waits for your approval";
  return (
    <section class="card approval" aria-label={heading}>
      <header>
        <h2>{heading}</h2>
      </header>
      <p>{why}</p>
      <When loaded={loaded}>
        {({ diff, tasks, openQuestions }) => (
          <>
            {tasks.length > 0 && <TaskList tasks={tasks} first={tasks.length} />}
            {openQuestions.map((question) => (
              <p key={question} class="warn">
                Open question: {question}
              </p>
            ))}
            {diff.gap && <p>It covers {paths}.</p>}
            <Diff diff={diff} />
            {!saved && (
              <Form class="entry" send={({ why }) => actions.run({ do: "reject", approval: id, why })}>
                <button
                  type="button"
                  class="primary"
                  disabled={actions.isBusy}
                  onClick={() => actions.run({ do: "approve", approval: id })}
                >
                  Approve
                </button>
                <input name="why" aria-label="Why not" placeholder="Or tell the agent why not…" autocomplete="off" />
                <button type="submit" disabled={actions.isBusy}>
                  Reject
                </button>
              </Form>
            )}
          </>
        )}
      </When>
    </section>
  );
}
