import { useQuery } from "@tanstack/react-query";
import { getRouteApi, useNavigate } from "@tanstack/react-router";
import { Pencil } from "lucide-react";
import { Button } from "@/components/Button";
import { useProject } from "@/session/access";
import { standaloneOf } from "../drafts/standalone";
import { useEdits } from "../drafts/useEdits";
import type { Kind } from "../versions/kind";
import { Versions } from "../versions/Versions";
import type { PipelineVersion } from "./document";
import { PipelineHeader } from "./PipelineHeader";
import { getPipeline, pipelineQuery, publishPipeline } from "./queries";

const route = getRouteApi("/shell/pipelines/$name/versions");

const pipelines: Kind<PipelineVersion> = {
  path: "pipelines",
  get: getPipeline,
  documentOf: standaloneOf,
  restore: (project, version) => publishPipeline(project, standaloneOf(version), version.latest_version),
  labelEffect: (ref) => `Rows that are uploaded to ${ref} will use this version.`,
  unlabelEffect: (ref) => `New uploads to ${ref} will be refused. Tasks stay on their versions.`,
  Actions,
};

export function VersionsPage() {
  const { name } = route.useParams();
  return (
    <>
      <PipelineHeader name={name} />
      <Versions kind={pipelines} name={name} search={route.useSearch()} />
    </>
  );
}

function Actions({ version }: { version: PipelineVersion }) {
  const { data: latest } = useQuery(pipelineQuery(useProject(), version.name));
  return latest && version.version < version.latest_version && <ReplaceDraft latest={latest} version={version} />;
}

/** Opens an old version in the builder, to be looked over or changed before it is published. */
function ReplaceDraft({ latest, version }: { latest: PipelineVersion; version: PipelineVersion }) {
  const navigate = useNavigate();
  const draft = useEdits(latest);
  function replace() {
    draft.edit(() => standaloneOf(version));
    navigate({ to: "/pipelines/$name/builder", params: { name: version.name } });
  }
  return (
    <Button icon={Pencil} onClick={replace}>
      {draft.edited ? "Replace the draft" : "Open as a draft"}
    </Button>
  );
}
