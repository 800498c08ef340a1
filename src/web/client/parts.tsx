import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Line } from "../../views/line.ts";
import type { Loaded } from "./data.ts";

export const count = new Intl.NumberFormat("en-US").format;
export const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" }).format;
export const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" })
  .format;

export const dayAndTime = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
}).format;

type Children = { children: ComponentChildren };

export function Badge({ text, tone }: Line) {
  return <span class={`badge ${tone}`}>{text}</span>;
}

export function Facts({ items }: { items: string[] }) {
  return <span class="facts">{items.join("\u00a0 ·  ")}</span>;
}

export function Card({ title, aside, children }: Children & { title: string; aside?: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Long text scrolls, and the keyboard must be able to scroll it. */
export function Output({ text }: { text: string }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  return <pre tabIndex={0}>{text}</pre>;
}

/** Draws its content only while it is open. */
export function Fold(props: Children & { label: ComponentChildren; open?: boolean; class?: string }) {
  const [isOpen, setOpen] = useState(props.open ?? false);
  return (
    <details class={props.class} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.label}</summary>
      {isOpen && props.children}
    </details>
  );
}

export function When<Value>({
  loaded,
  children,
}: {
  loaded: Loaded<Value>;
  children(value: Value): ComponentChildren;
}) {
  if (loaded.value !== undefined) return <>{children(loaded.value)}</>;
  return <p class={loaded.error ? "note warn" : "note"}>{loaded.error ?? "Loading…"}</p>;
}

/** The first few of a list, and a button for more. */
export function useSome<Item>(items: Item[], first: number, step = 200): [Item[], ComponentChildren] {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  const more = left > 0 && (
    <button type="button" class="more" onClick={() => setLimit(limit + step)}>
      {left > step ? `Show ${count(step)} more of ${count(left)}` : `Show ${count(left)} more`}
    </button>
  );
  return [items.slice(0, limit), more];
}

export function Pager({ page, pages, onPage }: { page: number; pages: number; onPage(page: number): void }) {
  if (pages < 2) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" aria-disabled={page === 0} onClick={() => onPage(Math.max(0, page - 1))}>
        Newer
      </button>
      <span>
        {page + 1} / {count(pages)}
      </span>
      <button type="button" aria-disabled={page >= pages - 1} onClick={() => onPage(Math.min(pages - 1, page + 1))}>
        Older
      </button>
    </nav>
  );
}
