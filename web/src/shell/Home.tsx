import { useSearch } from "@tanstack/react-router";
import { projectsWith, useAccess } from "./access";
import { lastProject } from "./ProjectSwitcher";
import { Redirect } from "./Redirect";

/** Leads to the prompts of the project that was last chosen. */
export function Home() {
  const { session } = useAccess();
  const asked = useSearch({ from: "/shell", select: (search) => search.project });
  const project = asked ?? projectsWith(session, "viewer").find((name) => name === lastProject());
  return <Redirect to="/prompts" search={{ project }} />;
}
