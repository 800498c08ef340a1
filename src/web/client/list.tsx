import { useEffect, useRef, useState } from "preact/hooks";
import type { GoalList } from "../model.ts";
import { useAnswer } from "./data.ts";
import { Badge, count, date, Facts, Pager, When } from "./parts.tsx";

export function ListPage({ version }: { version: string | undefined }) {
  const [page, setPage] = useState(0);
  const list = useAnswer<GoalList>(`pages/${page}`, version);
  // Kept while the next page loads, so that the pager keeps the focus.
  const pages = useRef(0);
  pages.current = list.value?.pages ?? pages.current;
  useEffect(() => {
    document.title = "Goalpost";
  }, []);
  return (
    <>
      <div class="title">
        <h1>Goals {list.value && <span class="quiet">{count(list.value.total)}</span>}</h1>
        <Pager page={page} pages={pages.current} onPage={setPage} />
      </div>
      <When loaded={list}>
        {({ rows }) => (
          <ul class="card goals">
            {rows.map(({ id, title, state, detail, folder, createdAt, meters }) => (
              <li key={id}>
                <a href={`#/${id}`}>
                  <strong>{title}</strong>
                  <Badge {...state} />
                  {detail && <span>{detail}</span>}
                  <Facts items={meters} />
                  <Facts items={[id, folder, date(createdAt)]} />
                </a>
              </li>
            ))}
            {rows.length === 0 && (
              <li class="note">
                No goals yet. <code>goal run "OBJECTIVE"</code> starts one.
              </li>
            )}
          </ul>
        )}
      </When>
    </>
  );
}
