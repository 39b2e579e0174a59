import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { api, body, type Schemas } from "@/api/client";
import { Dependents, DependentsNotice } from "@/components/Dependents";
import { FormDialog } from "@/components/FormDialog";
import { at, type Endpoint } from "./endpoint";

/** Something that binds an endpoint. */
export type Use = { label: string; project: string; byName: boolean };

async function usesOf(endpoint: Endpoint): Promise<Use[]> {
  const { bound_by, toolsets, pipeline_fields, suites } = await body(
    api.GET("/api/v1/endpoints/{ref}/uses", at(endpoint.id)),
  );
  const use = (what: string, { project, by_name }: { project: string; by_name: boolean }): Use => ({
    label: `${what} in ${project}`,
    project,
    byName: by_name,
  });
  return [
    ...bound_by.map((found) => use(`${found.prompt}@${found.version}`, found)),
    ...toolsets.map((found) => use(`the toolset ${found.toolset}@${found.version}`, found)),
    ...pipeline_fields.map((found) => use(`${found.field} of the pipeline ${found.pipeline}`, found)),
    ...suites.map((found) => use(`the suite ${found.suite}`, found)),
  ];
}

/** Returns those of an endpoint's uses that can run now, and cannot after a patch. */
export async function cutOffBy(endpoint: Endpoint, patch: Schemas["EndpointPatch"]): Promise<Use[]> {
  const allows = (projects: string[] | undefined, { project }: Use) => !projects?.length || projects.includes(project);
  const switchesOff = patch.active === false;
  const renames = patch.name !== undefined;
  if (!switchesOff && !renames && !patch.projects?.length) {
    return [];
  }
  const losesName = (use: Use) => renames && use.byName;
  const isLost = (use: Use) => switchesOff || losesName(use) || !allows(patch.projects, use);
  return (await usesOf(endpoint)).filter((use) => allows(endpoint.projects, use) && isLost(use));
}

const title = "These bind it, and will not be able to use it";
const labelsOf = (uses: Use[]) => uses.map(({ label }) => label);

/** Names all that binds an endpoint, in the confirmation of an action that cuts them all off. */
export function AllUses({ endpoint }: { endpoint: Endpoint }) {
  const query = useQuery({
    queryKey: ["uses", endpoint.id],
    queryFn: () => usesOf(endpoint),
    select: labelsOf,
    gcTime: 0,
  });
  return <Dependents title={title} query={query} />;
}

/** Asks before a change that cuts uses off. */
export function CutOffDialog({ uses, ...dialog }: { uses: Use[] } & ComponentProps<typeof FormDialog>) {
  return (
    <FormDialog size="sm" danger {...dialog}>
      <DependentsNotice title={title} names={labelsOf(uses)} />
    </FormDialog>
  );
}
