import { listTokens } from "@/api/tokens";
import { FreshDependents } from "@/components/Dependents";
import { useProject } from "@/session/access";
import { isLimitedTo } from "./tokens";

/** Names the tokens that are limited to a toolset, or to one label of it, before that is removed. */
export function TokensFor({ name, label }: { name: string; label?: string }) {
  const project = useProject();
  const isNamed = (ref: string) => (label ? ref === `${name}@${label}` : ref.split("@")[0] === name);
  async function find() {
    const tokens = await listTokens();
    return tokens.filter((token) => isLimitedTo(token, project, isNamed)).map((token) => `The token ${token.name}`);
  }
  return (
    <FreshDependents
      title="These stay, and reach whatever has this name next"
      of={`${name}@${label ?? ""}`}
      find={find}
    />
  );
}
