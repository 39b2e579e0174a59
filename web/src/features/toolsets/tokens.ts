import type { Schemas } from "@/api/client";
import { isObject, ownValue } from "@/api/json";
import { pathOf } from "@/domain/prompts/template";

type Token = Pick<Schemas["Token"], "roles" | "toolsets" | "variables">;

/** Reports whether a token is limited to toolsets, and one of them is a reference of the project that `matches`. */
export function isLimitedTo({ roles, toolsets = [] }: Token, project: string, matches: (ref: string) => boolean) {
  return toolsets.some(matches) && roles.some((grant) => !grant.project || grant.project === project);
}

/** Returns those of a toolset's variables for which a token has no value. */
export function lackedBy(token: Token, variables: string[]): string[] {
  return variables.filter((variable) => pathOf(variable).reduce(partOf, token.variables) === undefined);
}

function partOf(whole: unknown, key: string): unknown {
  if (Array.isArray(whole)) {
    return whole[Number(key)];
  }
  return isObject(whole) ? ownValue(whole, key) : undefined;
}
