/** Matches a program's replies to the requests that were sent to it. */
export function awaitedReplies(ended: Promise<unknown>) {
  const waiting = new Map<string, PromiseWithResolvers<unknown>>();
  let count = 0;
  let over = false;

  function refuseAll() {
    for (const { reject } of waiting.values()) reject(new ProgramEnded());
    waiting.clear();
  }
  void ended.then(() => {
    over = true;
    refuseAll();
  });

  return {
    /** Rejects with the program's error, or with `ProgramEnded`. */
    ask(send: (id: string) => void): Promise<unknown> {
      const id = `goalpost-${++count}`;
      const reply = Promise.withResolvers<unknown>();
      waiting.set(id, reply);
      if (over) refuseAll();
      else send(id);
      return reply.promise;
    },
    settle(id: string, result: unknown, error?: string): void {
      if (error === undefined) waiting.get(id)?.resolve(result);
      else waiting.get(id)?.reject(new Error(error));
      waiting.delete(id);
    },
  };
}

export class ProgramEnded extends Error {
  override name = "ProgramEnded";
}
