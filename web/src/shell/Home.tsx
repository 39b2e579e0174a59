import { useSearch } from "@tanstack/react-router";
import { Redirect } from "@/components/Redirect";
import { accessOf, useAccess } from "@/session/access";
import { lastProject } from "./ProjectSwitcher";

/** Leads to what the person can use of the project that was last chosen. A runner has only tokens to make. */
export function Home() {
  const { session } = useAccess();
  const asked = useSearch({ from: "/shell", select: (search) => search.project });
  const last = accessOf(session, lastProject(session) ?? "");
  const project = asked ?? (last.canView || last.canWork ? last.project : undefined);
  const { canView, canWork } = accessOf(session, project);
  const isOnlyRunner = !asked && !canView && !canWork && session.projects.length > 0;
  if (isOnlyRunner) {
    return <Redirect to="/settings" search={{ project }} />;
  }
  return <Redirect to={canWork && !canView ? "/queue" : "/prompts"} search={{ project }} />;
}
