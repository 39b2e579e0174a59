import { lazy, Suspense, useState } from "react";
import { Notice } from "@/components/Notice";
import { PageHeader } from "@/components/Page";
import { Loading } from "@/components/States";
import { DraftBadges } from "@/domain/documents/drafts/DraftBadges";
import { type Place, takenNames } from "@/domain/pipelines/document";
import { PipelineHeader, PipelinesLink } from "@/domain/pipelines/PipelineHeader";
import { useInputs } from "@/domain/playground/useInputs";
import { useAccess } from "@/session/access";
import { keptPrefix } from "@/session/useStoredState";
import styles from "./Builder.module.css";
import { BuilderMenu } from "./BuilderMenu";
import { type Building, BuildingContext, useBuilding } from "./context";
import { FaultsMenu } from "./FaultsMenu";
import { pathOf } from "./faults";
import { FieldEditor } from "./field/FieldEditor";
import { PublishButton } from "./PublishButton";
import { NodePanel } from "./panel/NodePanel";
import { PipelinePanel } from "./panel/PipelinePanel";
import type { Shelf } from "./shelf";
import { useFaults } from "./useFaults";
import { type Origin, type PipelineDraft, usePipelineDraft } from "./usePipelineDraft";

const Canvas = lazy(async () => ({ default: (await import("./canvas/Canvas")).Canvas }));

export function Builder({ origin, model }: { origin: Origin; model: string }) {
  const { canEdit } = useAccess();
  const draft = usePipelineDraft(origin);
  const inputs = useInputs(`${keptPrefix(origin.id)}sample`);
  const [place, open] = useState<Place>({});
  const [shelf] = useState<Shelf>(() => new Map());
  const faults = useFaults(draft.document);
  const isNew = origin.version === 0;

  const building: Building = {
    pipeline: draft.document,
    published: isNew ? [] : takenNames(origin.document),
    shelf,
    edit: draft.edit,
    faults: faults.some(({ location }) => location === "name") ? faults : [...draft.nameFaults, ...faults],
    readOnly: !canEdit,
    place,
    open,
    sample: inputs.variables,
    setSample: (variables) => inputs.set({ variables }),
    model,
  };

  const detail = <DraftBadges version={origin.version} edited={draft.edited} />;
  const actions = (
    <>
      <FaultsMenu />
      <BuilderMenu origin={origin} draft={draft} />
      {canEdit && <PublishButton origin={origin} draft={draft} />}
    </>
  );
  return (
    <BuildingContext value={building}>
      {isNew ? (
        <PageHeader title="New pipeline" parent={<PipelinesLink />} detail={detail}>
          {actions}
        </PageHeader>
      ) : (
        <PipelineHeader name={origin.document.name} detail={detail}>
          {actions}
        </PipelineHeader>
      )}
      <DraftNotices origin={origin} draft={draft} />
      <Workspace isNew={isNew} />
    </BuildingContext>
  );
}

function DraftNotices({ origin, draft }: { origin: Origin; draft: PipelineDraft }) {
  return (
    <div className={styles.notices}>
      {draft.base < origin.version && !draft.publish.isPending && (
        <Notice tone="warning">
          Version {origin.version} has been published since this draft began from version {draft.base}. Publish shows
          the difference first.
        </Notice>
      )}
      {draft.tooLarge && (
        <Notice tone="warning">The browser has no room to keep this draft. Publish it before you leave.</Notice>
      )}
    </div>
  );
}

function Workspace({ isNew }: { isNew: boolean }) {
  const { pipeline, place } = useBuilding();
  const { node: at = -1, field: index = -1 } = place;
  const node = pipeline.nodes[at];
  const field = node?.fields?.[index];
  if (node && field) {
    return <FieldEditor key={pathOf(place)} node={node} at={at} field={field} index={index} />;
  }
  return (
    <div className={styles.workspace}>
      <Suspense fallback={<Loading />}>
        <Canvas />
      </Suspense>
      {node ? <NodePanel key={at} node={node} at={at} /> : <PipelinePanel isNew={isNew} />}
    </div>
  );
}
