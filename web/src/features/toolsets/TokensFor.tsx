import { allItems, api, type Schemas } from "@/api/client";
import { FreshDependents } from "@/components/Dependents";
import { useProject } from "@/session/access";

/** Names the tokens that are limited to a toolset, or to one label of it, before that is removed. */
export function TokensFor({ name, label }: { name: string; label?: string }) {
  const project = useProject();
  const isNamed = (ref: string) => (label ? ref === `${name}@${label}` : ref.split("@")[0] === name);
  const isFor = ({ roles, toolsets = [] }: Schemas["Token"]) =>
    toolsets.some(isNamed) && roles.some((grant) => !grant.project || grant.project === project);
  async function find() {
    const tokens = await allItems((query) => api.GET("/api/v1/tokens", { params: { query } }));
    return tokens.filter(isFor).map((token) => `The token ${token.name}`);
  }
  return (
    <FreshDependents
      title="These stay, and reach whatever has this name next"
      of={`${name}@${label ?? ""}`}
      find={find}
    />
  );
}
