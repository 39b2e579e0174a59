import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, body } from "@/api/client";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { useAccess, useProject } from "@/session/access";
import type { Filter } from "./filter";

/** The pipelines that have open work of the person's kinds. */
export function useOpenPipelines() {
  const project = useProject();
  const { data } = useQuery({
    queryKey: ["queue", project, "pipelines"],
    queryFn: () => body(api.GET("/api/v1/assignments/pipelines", { params: { query: { project } } })),
    staleTime: 0,
    refetchInterval: 15_000,
  });
  return data?.items ?? [];
}

/** Says which reviews are not for this person, and how they can get done. */
export function OwnWork({ filter }: { filter: Filter }) {
  const { canEdit } = useAccess();
  return useOpenPipelines()
    .filter(({ name, own_work }) => own_work > 0 && name === (filter.pipeline ?? name))
    .map(({ name, own_work }) => (
      <Notice key={name} title={`${count(own_work, "review")} of ${name} must be done by someone else`}>
        You have had a part in {own_work === 1 ? "that task" : "those tasks"}.{" "}
        {canEdit ? <OwnerAdvice pipeline={name} /> : "If there is no other reviewer, tell an owner of this project."}
      </Notice>
    ));
}

function OwnerAdvice({ pipeline }: { pipeline: string }) {
  return (
    <>
      Have a reviewer invited, in Settings. Or, to do it yourself, open the review in the{" "}
      <Link to="/pipelines/$name/builder" params={{ name: pipeline }}>
        <u>Builder</u>
      </Link>
      , turn on “People may review their own work”, publish, and move the tasks.
    </>
  );
}
