import { api, body } from "@/api/client";
import { FreshDependents, nameUses } from "@/components/Dependents";
import { useProject } from "@/session/access";

/** Names the tools, toolsets, prompts, pipeline fields and suites that send a secret. */
export function SecretDependents({ id, title = "These send it" }: { id: string; title?: string }) {
  const params = { path: { ref: id }, query: { project: useProject() } };
  const find = async () => nameUses(await body(api.GET("/api/v1/secrets/{ref}/uses", { params })));
  return <FreshDependents title={title} of={id} find={find} />;
}
