import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { facts } from "@/components/format";
import { originQuery } from "@/domain/runs/queries";
import { subjectOf } from "@/domain/runs/subject";
import type { RunSummary } from "@/domain/runs/transcript";
import { toolsetsQuery } from "@/domain/toolsets/queries";
import { useProject } from "@/session/access";

/** Names the toolset of a run with its version, and leads to it unless it has been deleted since. */
export function ToolsetLink({ summary }: { summary: RunSummary }) {
  const { name, version } = subjectOf(summary);
  const project = useProject();
  const { data: toolsets } = useQuery(toolsetsQuery(project));
  const { data: origin } = useQuery(originQuery(project, summary.id));
  const exists = origin && toolsets?.some(({ id }) => id === origin.prompt_id); // another may have taken its name
  if (!exists) {
    return facts(name, version, exists === false && Boolean(summary.toolset_version) && "deleted");
  }
  return (
    <>
      <Link to="/toolsets/$name" params={{ name }}>
        {name}
      </Link>{" "}
      · {version}
    </>
  );
}
