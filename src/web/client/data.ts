import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../goal/errors.ts";
import type { Saved } from "../model.ts";

const RETRY_MS = 3000;

/** Null unless this is a saved report, which asks no server. */
export const saved: Saved | null = JSON.parse(document.getElementById("saved")?.textContent ?? "null");

/** Moves the token out of the address, where a screenshot or a copied link would give it away, and chooses the view. */
export async function arrive(): Promise<void> {
  const token = new URLSearchParams(location.search).get("token");
  if (saved || token === null) return;
  sessionStorage.setItem("token", token);
  const first = await request("first").then(JSON.parse, () => null);
  history.replaceState(null, "", `/${location.hash || `#/${first ?? ""}`}`);
}

async function request(path: string, init: RequestInit = {}): Promise<string> {
  if (saved) {
    if (path in saved.answers) return JSON.stringify(saved.answers[path]);
    throw new Error("This file holds only the latest turns in full. `goal ui` shows them all.");
  }
  const headers = { authorization: `Bearer ${sessionStorage.getItem("token")}`, "content-type": "application/json" };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new Error("The server has stopped, so this page is out of date. `goal ui` starts another.");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(JSON.parse(text).error);
  return text;
}

/** Gives what came of the action, in words. */
export async function act(id: string, action: object): Promise<string> {
  return JSON.parse(await request(`goals/${id}`, { method: "POST", body: JSON.stringify(action) }));
}

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Loads a path, and again when `stamp` changes. One request runs at a time, however fast that is. */
export function useAnswer<Value>(path: string, stamp: unknown): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { path?: string }>({});
  const { current: loader } = useRef({ path, isDue: false, isBusy: false, last: "" });

  useEffect(() => {
    Object.assign(loader, { path, isDue: true });
    if (loader.isBusy) return;
    void (async () => {
      for (loader.isBusy = true; loader.isDue; ) {
        const { path } = loader;
        loader.isDue = false;
        try {
          const text = await request(path);
          if (path + text !== loader.last) setLoaded({ path, value: JSON.parse(text) });
          loader.last = path + text;
        } catch (error) {
          loader.last = "";
          setLoaded((old) => ({ ...(old.path === path && old), path, error: messageOf(error) }));
        }
      }
      loader.isBusy = false;
    })();
  }, [path, stamp]);
  return loaded.path === path ? loaded : {};
}

/** The store's version. A hidden tab stops asking, since a browser allows only a few connections to one server. */
export function useVersion(): Loaded<string> {
  const [version, setVersion] = useState<Loaded<string>>({});
  useEffect(() => {
    let stop = new AbortController();
    async function follow(signal: AbortSignal) {
      for (let seen = ""; !signal.aborted; ) {
        try {
          seen = JSON.parse(await request(`version?seen=${seen}`, { signal }));
          setVersion({ value: seen });
        } catch (error) {
          if (signal.aborted) return;
          seen = "";
          setVersion((old) => ({ ...old, error: messageOf(error) }));
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    }
    if (saved) return;
    void follow(stop.signal);
    document.addEventListener("visibilitychange", () => {
      stop.abort();
      stop = new AbortController();
      if (!document.hidden) void follow(stop.signal);
    });
  }, []);
  return version;
}
