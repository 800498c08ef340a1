import { useEffect, useState } from "preact/hooks";
import { duration } from "../../goal/duration.ts";
import type { DiffView, Evidence, GoalView, Meter } from "../model.ts";
import { ChartCards } from "./chart.tsx";
import { Approval, Controls, Steer, useActions } from "./controls.tsx";
import { saved, useAnswer } from "./data.ts";
import { Diff } from "./diff.tsx";
import { EvidenceCard, TasksCard } from "./evidence.tsx";
import { Badge, Card, date, Facts, Fold, Output, When } from "./parts.tsx";
import { Turns } from "./turns.tsx";

export function GoalPage({ id, version }: { id: string; version: string | undefined }) {
  return <When loaded={useAnswer<GoalView>(`goals/${id}`, version)}>{(goal) => <Goal goal={goal} />}</When>;
}

function Goal({ goal }: { goal: GoalView }) {
  const { id, title, state, approval, stamps } = goal;
  const evidence = useAnswer<Evidence>(`goals/${id}/evidence`, stamps.work);
  const actions = useActions(id);
  const [picked, pick] = useState<{ turn: number } | null>(null);
  useEffect(() => {
    document.title = `${state.text} · ${title}`;
  }, [state.text, title]);

  return (
    <>
      <div class="title">
        <div>
          <h1>{title}</h1>
          <Facts items={[id, ...goal.facts, date(goal.createdAt)]} />
        </div>
        {!saved && <Controls goal={goal} actions={actions} />}
      </div>
      <p class="standing">
        <span role="status">
          <Badge {...state} /> {goal.detail}
        </span>
        {goal.activity && !saved && <Activity {...goal.activity} />}
      </p>
      {goal.objective && (
        <Fold label="The whole objective">
          <Output text={goal.objective} />
        </Fold>
      )}
      {goal.question && (
        <p class="callout warn">
          <strong>The agent asks:</strong> {goal.question}
        </p>
      )}
      {approval && <Approval key={approval.id} goal={goal} approval={approval} actions={actions} />}
      <dl class="meters">{goal.meters.map(MeterTile)}</dl>
      <ChartCards goal={goal} onPick={(turn) => pick({ turn })} />
      <div class="columns">
        <div class="side">
          <EvidenceCard evidence={evidence} />
          {evidence.value?.tasks.length ? <TasksCard tasks={evidence.value.tasks} /> : null}
        </div>
        <div>
          {!saved && goal.control && <Steer goal={goal} actions={actions} />}
          <Turns goal={goal} picked={picked} />
          <Card title="All changes">
            <Fold label="From the start until now">
              <AllChanges goal={goal} />
            </Fold>
          </Card>
        </div>
      </div>
      <div class="toast" role="status">
        {actions.outcome && (
          <button type="button" class={actions.outcome.tone} title="Dismiss" onClick={actions.dismiss}>
            {actions.outcome.text}
          </button>
        )}
      </div>
    </>
  );
}

function AllChanges({ goal: { id, stamps } }: { goal: GoalView }) {
  return <When loaded={useAnswer<DiffView>(`goals/${id}/diff`, stamps.files)}>{(diff) => <Diff diff={diff} />}</When>;
}

/** How long ago the agent last spoke tells a working agent from a hung one. */
function Activity({ text, at, ends }: NonNullable<GoalView["activity"]>) {
  const [, tick] = useState(0);
  const ms = Math.abs(at - Date.now());
  // Each drawing costs CPU time, so a long silence or wait is counted in longer steps.
  const step = ms < 5000 ? 1000 : 5000;
  useEffect(() => {
    const timer = setTimeout(() => tick(Date.now()), ends ? step : step - (ms % step));
    return () => clearTimeout(timer);
  });
  const gap = ms < step || (ends && at < Date.now()) ? "0s" : duration(ms - (ms % step));
  return (
    <span class="activity">
      <span>{text}</span> <span class="quiet">{ends ? `${gap} left, until ${date(at)}` : `${gap} ago`}</span>
    </span>
  );
}

function MeterTile({ name, value, note, share, tone }: Meter) {
  return (
    <div key={name} class="card">
      <dt>{name}</dt>
      <dd>
        <strong>{value}</strong> <span class="quiet">{note}</span>
        <span class={`gauge ${tone}`}>{share !== null && <span style={{ width: `${share * 100}%` }} />}</span>
      </dd>
    </div>
  );
}
