import type { CheckRun, Evidence, TaskRow } from "../model.ts";
import type { Loaded } from "./data.ts";
import { Badge, Card, Fold, Output, useSome, When } from "./parts.tsx";

const TASK_MARKS = { done: "✓", current: "▸", "set aside": "!", open: "○" };

export function EvidenceCard({ evidence }: { evidence: Loaded<Evidence> }) {
  return (
    <Card title="Evidence">
      <When loaded={evidence}>
        {({ criteria, review, checks, lists }) => (
          <>
            <ul class="criteria">
              {criteria.map(({ text, verdict, evidence }, index) => (
                <li key={index}>
                  <span>{text}</span>
                  <Badge {...verdict} />
                  {evidence && <span class="quiet">{evidence}</span>}
                </li>
              ))}
            </ul>
            {review && <Run run={review} />}
            {checks.length > 0 && <h3>Checks</h3>}
            {checks.map(({ name, before, after }) => (
              <div key={name} class="check">
                <code>{name}</code>
                <span class="quiet">At the start: {before}</span>
                <Run run={{ ...after, text: `Now: ${after.text}` }} />
              </div>
            ))}
            {lists.map((list) => (
              <List key={list.heading} {...list} />
            ))}
          </>
        )}
      </When>
    </Card>
  );
}

export function Run({ run: { text, tone, output }, open }: { run: CheckRun; open?: boolean }) {
  const label = <span class={tone}>{text}</span>;
  if (!output) return <p class="run">{label}</p>;
  return (
    <Fold label={label} open={open}>
      <Output text={output} />
    </Fold>
  );
}

function List({ heading, tone, items }: Evidence["lists"][number]) {
  const [shown, more] = useSome(items, tone === "warn" ? items.length + 20 : 5);
  return (
    <div class={tone === "warn" ? "callout warn" : undefined}>
      <h3>{heading}</h3>
      <ul class="items">
        {shown.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
      {more}
    </div>
  );
}

export function TasksCard({ tasks }: { tasks: TaskRow[] }) {
  return (
    <Card title="Tasks">
      <TaskList tasks={tasks} first={20} />
    </Card>
  );
}

export function TaskList({ tasks, first }: { tasks: TaskRow[]; first: number }) {
  const [shown, more] = useSome(tasks, first);
  return (
    <>
      <ul class="tasks">
        {shown.map(({ title, state, checks }, index) => (
          <li key={index} data-state={state}>
            <span role="img" aria-label={state} title={state}>
              {TASK_MARKS[state]}
            </span>
            <span>{state === "set aside" ? `${title} (set aside)` : title}</span>
            {checks.map((command) => (
              <code key={command}>{command}</code>
            ))}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
