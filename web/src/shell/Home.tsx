import { useSearch } from "@tanstack/react-router";
import { accessOf, useAccess } from "./access";
import { lastProject } from "./ProjectSwitcher";
import { Redirect } from "./Redirect";

/** Leads to the prompts of the project that was last chosen, or to its queue for someone who only works there. */
export function Home() {
  const { session } = useAccess();
  const asked = useSearch({ from: "/shell", select: (search) => search.project });
  const last = accessOf(session, lastProject() ?? "");
  const project = asked ?? (last.canView || last.canWork ? last.project : undefined);
  const { canView, canWork } = accessOf(session, project);
  return <Redirect to={canWork && !canView ? "/queue" : "/prompts"} search={{ project }} />;
}
