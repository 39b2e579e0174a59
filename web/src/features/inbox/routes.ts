import { createRoute } from "@tanstack/react-router";
import { lazyPage, optionalText, shellRoute } from "@/session/routes";
import { type Filter, readFilter } from "./filter";

export const inboxRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "/inbox",
  validateSearch: (search): Filter & { call?: string } => ({ ...readFilter(search), call: optionalText(search.call) }),
  component: lazyPage(() => import("./InboxPage"), "InboxPage"),
});
