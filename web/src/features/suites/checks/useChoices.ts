import { getRouteApi } from "@tanstack/react-router";
import type { CheckSearch } from "@/domain/suites/checks/search";

const route = getRouteApi("/shell/suites/$name/checks/$id");

/** Returns the choices that the URL of a check's page holds, and a function that changes some of them. */
export function useChoices() {
  const navigate = route.useNavigate();
  const choose = (change: CheckSearch) => navigate({ search: (last) => ({ ...last, ...change }), replace: true });
  return [route.useSearch(), choose] as const;
}
