import { useEffect, useRef, useState } from "preact/hooks";
import { type DiffView, type GoalView, TURNS_PER_PAGE, type TurnRow, type TurnView } from "../model.ts";
import { useAnswer } from "./data.ts";
import { Diff } from "./diff.tsx";
import { Run } from "./evidence.tsx";
import { Badge, Card, clock, dayAndTime, Facts, Fold, Output, Pager, useSome, When } from "./parts.tsx";

const TABS = ["Activity", "Diff", "Checks", "Prompt"] as const;

/** `picked` is a turn that was chosen in a chart. */
export function Turns({ goal, picked }: { goal: GoalView; picked: { turn: number } | null }) {
  const { id, lastTurn, stamps } = goal;
  const [page, setPage] = useState(0);
  // Until the user chooses, the open turn is the one that runs, or ran last while they watched.
  const [chosen, choose] = useState<number | null>();
  const hasRun = useRef(false);
  hasRun.current ||= goal.running;
  const open = chosen === undefined && hasRun.current ? lastTurn : chosen;
  const rows = useAnswer<TurnRow[]>(`goals/${id}/pages/${page}`, stamps.turns);
  useEffect(() => {
    if (!picked) return;
    setPage(Math.floor((lastTurn - picked.turn) / TURNS_PER_PAGE));
    choose(picked.turn);
  }, [picked]);

  const pager = <Pager page={page} pages={Math.ceil((lastTurn + 1) / TURNS_PER_PAGE)} onPage={setPage} />;
  return (
    <Card title="Turns" aside={pager}>
      <When loaded={rows}>
        {(turns) => (
          <ol class="turns">
            {turns.map((row) => (
              <Turn
                key={row.number}
                goal={goal}
                row={row}
                choose={choose}
                isOpen={row.number === open}
                focus={picked?.turn === row.number && row.number === open ? picked : null}
              />
            ))}
          </ol>
        )}
      </When>
    </Card>
  );
}

interface TurnProps {
  goal: GoalView;
  row: TurnRow;
  choose(turn: number | null): void;
}

function Turn({ isOpen, focus, ...props }: TurnProps & { isOpen: boolean; focus: object | null }) {
  const { number, summary, startedAt, facts, result, badges } = props.row;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (focus) button.current?.focus();
  }, [focus]);
  return (
    <li>
      <button type="button" ref={button} aria-expanded={isOpen} onClick={() => props.choose(isOpen ? null : number)}>
        <span class="number">{number}</span>
        <span class="summary">{summary}</span>
        <span class={`result ${result?.tone}`}>{result?.text}</span>
        <span class="about">
          <Facts items={[dayAndTime(startedAt), ...facts]} />
          {badges.map((badge) => (
            <Badge key={badge.text} {...badge} />
          ))}
        </span>
      </button>
      {isOpen && <TurnDetail {...props} />}
    </li>
  );
}

function TurnDetail({ goal, row: { number, settled }, choose }: TurnProps) {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Activity");
  const path = `goals/${goal.id}/turns/${number}`;
  const turn = useAnswer<TurnView>(path, goal.stamps.events);
  const tabs = TABS.filter((name) => number > 0 || name === "Activity" || name === "Checks");
  return (
    <div class="turn" onFocusIn={() => choose(number)}>
      <div class="tabs">
        {tabs.map((name) => (
          <button key={name} type="button" aria-pressed={name === tab} onClick={() => setTab(name)}>
            {name}
          </button>
        ))}
      </div>
      <When loaded={turn}>
        {({ prompt, activity, gap, checks }) => (
          <>
            {tab === "Activity" && <Log activity={activity} gap={gap} />}
            {tab === "Diff" && (settled ? <TurnDiff path={path} /> : <p class="note">The turn has no snapshot yet.</p>)}
            {tab === "Checks" && checks.map((run, index) => <Run key={index} run={run} open />)}
            {tab === "Checks" && checks.length === 0 && <p class="note">No check ran in this turn.</p>}
            {tab === "Prompt" && <Output text={prompt ?? ""} />}
          </>
        )}
      </When>
    </div>
  );
}

function TurnDiff({ path }: { path: string }) {
  return <When loaded={useAnswer<DiffView>(`${path}/diff`, null)}>{(diff) => <Diff diff={diff} />}</When>;
}

/** The latest entries, oldest first. */
function Log({ activity, gap }: Pick<TurnView, "activity" | "gap">) {
  const [latest, more] = useSome(activity.toReversed(), 40);
  return (
    <>
      {gap && <p class="note">{gap}</p>}
      {more}
      <ol class="log">
        {latest.reverse().map(({ seq, at, kind, tone, text }) => (
          <li key={seq}>
            <time>{clock(at)}</time>
            {kind === "output" ? (
              <Fold label="Output">
                <Output text={text} />
              </Fold>
            ) : (
              <span class={kind === "speech" ? kind : `step ${tone}`}>{text}</span>
            )}
          </li>
        ))}
      </ol>
    </>
  );
}
