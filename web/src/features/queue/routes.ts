import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/shell/routes";

/** What narrows the queue, and so what comes next. It lives in the URL. */
export type Filter = { kind?: "subtask" | "review"; pipeline?: string };

export function readFilter(search: Record<string, unknown>): Filter {
  return {
    kind: (["subtask", "review"] as const).find((kind) => kind === search.kind),
    pipeline: optionalText(search.pipeline),
  };
}

const list = createRoute({
  getParentRoute: () => shellRoute,
  path: "/queue",
  validateSearch: (search): Filter & { show?: "submitted" } => ({
    ...readFilter(search),
    show: search.show === "submitted" ? search.show : undefined,
  }),
  component: lazyPage(() => import("./pages"), "QueuePage"),
});

const work = createRoute({
  getParentRoute: () => shellRoute,
  path: "/queue/$id",
  validateSearch: readFilter,
  component: lazyPage(() => import("./pages"), "WorkPage"),
});

export const queueRoutes = [list, work] as const;
