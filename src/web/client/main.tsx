import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { arrive, saved, useVersion } from "./data.ts";
import { GoalPage } from "./goal.tsx";
import { ListPage } from "./list.tsx";
import { date } from "./parts.tsx";

function chosenGoal(): string | undefined {
  return saved?.id ?? /^#\/(\w+)$/.exec(location.hash)?.[1];
}

function App() {
  const [id, setId] = useState(chosenGoal);
  const version = useVersion();
  useEffect(() => addEventListener("hashchange", () => setId(chosenGoal())), []);
  return (
    <>
      <header class="bar">
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M3 1v7h10V1M8 8v7" />
        </svg>
        <strong>Goalpost</strong>
        {!saved && id && <a href="#/">All goals</a>}
        <span class={`link ${saved ? "quiet" : version.error ? "bad" : "good"}`}>
          {saved ? `Saved ${date(saved.savedAt)}` : version.error ? "Not connected" : "Live"}
        </span>
      </header>
      <main>
        {version.error && (
          <p class="callout bad" role="alert">
            {version.error}
          </p>
        )}
        {id ? <GoalPage key={id} id={id} version={version.value} /> : <ListPage version={version.value} />}
      </main>
    </>
  );
}

void arrive().then(() => render(<App />, document.body.appendChild(document.createElement("div"))));
