import { useQuery } from "@tanstack/react-query";
import { pipelinesQuery } from "@/domain/pipelines/queries";
import { useProject } from "@/session/access";
import type { OpenCall } from "./queries";

/** Names the pipeline, the toolset or the prompt whose run made a call. */
export function CallSource({ of }: { of: OpenCall }) {
  const { data: pipelines } = useQuery({ ...pipelinesQuery(useProject()), enabled: Boolean(of.pipeline_id) });
  const pipeline = pipelines?.find(({ id }) => id === of.pipeline_id);
  if (of.toolset) {
    return <span className="muted">Toolset {of.toolset}</span>;
  }
  return (
    <span className="muted">{pipeline?.name ?? (of.prompt || (of.pipeline_id ? "A pipeline" : "Unnamed prompt"))}</span>
  );
}
