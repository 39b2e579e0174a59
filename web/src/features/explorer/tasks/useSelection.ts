import { useMemo, useState } from "react";
import type { Task } from "../queries";

/** Some tasks by their ids, or all that the filter finds, whether they are loaded or not. */
type Chosen = ReadonlySet<string> | "all";

export type Selection = ReturnType<typeof useSelection>;

const none: Chosen = new Set();

/** Holds the ticked rows of a table. A change of its `filter` clears them, and a task that leaves it is dropped. */
export function useSelection(filter: string, tasks: Task[], hasMore: boolean) {
  const [ticked, setTicked] = useState({ filter, chosen: none });
  if (ticked.filter !== filter) {
    setTicked({ filter, chosen: none });
  }
  return useMemo(() => {
    const choose = (chosen: Chosen) => setTicked({ ...ticked, chosen });
    const has = (id: string) => ticked.chosen === "all" || ticked.chosen.has(id);
    const ids = tasks.map(({ id }) => id).filter(has);
    return {
      has,
      ids,
      isAll: ticked.chosen === "all",
      /** The server takes ids or a filter, so a row cannot be left out of tasks that are not all loaded. */
      isFixed: ticked.chosen === "all" && hasMore,
      tick: (id: string, on: boolean) => choose(new Set(on ? [...ids, id] : ids.filter((other) => other !== id))),
      tickAll: (on: boolean) => choose(on ? "all" : none),
    };
  }, [ticked, tasks, hasMore]);
}
