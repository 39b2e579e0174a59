import { useMemo, useState } from "react";
import type { Task } from "../queries";

/** Some tasks by their ids, or all that the filter finds, whether they are loaded or not. */
type Chosen = ReadonlySet<string> | "all";

export type Selection = ReturnType<typeof useSelection>;

const none: Chosen = new Set();

/**
 * Holds the selected rows of a table. A change of `filter` clears them, and a task that leaves the table is dropped.
 */
export function useSelection(filter: string, tasks: Task[], hasMore: boolean) {
  const [picked, setPicked] = useState({ filter, chosen: none });
  if (picked.filter !== filter) {
    setPicked({ filter, chosen: none });
  }
  return useMemo(() => {
    const choose = (chosen: Chosen) => setPicked({ ...picked, chosen });
    const has = (id: string) => picked.chosen === "all" || picked.chosen.has(id);
    const ids = tasks.map(({ id }) => id).filter(has);
    return {
      has,
      ids,
      isAll: picked.chosen === "all",
      /** The server takes ids or a filter, so a row cannot be left out of tasks that are not all loaded. */
      isFixed: picked.chosen === "all" && hasMore,
      select: (id: string, on: boolean) => choose(new Set(on ? [...ids, id] : ids.filter((other) => other !== id))),
      selectAll: (on: boolean) => choose(on ? "all" : none),
    };
  }, [picked, tasks, hasMore]);
}
