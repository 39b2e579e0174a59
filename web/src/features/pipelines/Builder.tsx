import { lazy, Suspense, useState } from "react";
import { Notice } from "@/components/Notice";
import { PageHeader } from "@/components/Page";
import { Loading } from "@/components/States";
import { DraftBadges } from "@/domain/documents/drafts/DraftBadges";
import { type Selection, takenNames } from "@/domain/pipelines/document";
import { PipelineHeader, PipelinesLink } from "@/domain/pipelines/PipelineHeader";
import { useInputs } from "@/domain/playground/useInputs";
import { useAccess } from "@/session/access";
import { storagePrefix } from "@/session/useStoredState";
import styles from "./Builder.module.css";
import { BuilderMenu } from "./BuilderMenu";
import { BuilderContext, type BuilderState, useBuilder } from "./context";
import { FaultsMenu } from "./FaultsMenu";
import { pathOf } from "./faults";
import { FieldEditor } from "./field/FieldEditor";
import { PublishButton } from "./PublishButton";
import { NodePanel } from "./panel/NodePanel";
import { PipelinePanel } from "./panel/PipelinePanel";
import type { FieldStash } from "./stash";
import { useFaults } from "./useFaults";
import { type PipelineDraft, type StoredPipeline, usePipelineDraft } from "./usePipelineDraft";

const Canvas = lazy(async () => ({ default: (await import("./canvas/Canvas")).Canvas }));

/**
 * Edits the draft of a pipeline: its canvas, its nodes and their fields. Its parts share their state by `useBuilder`.
 */
export function Builder({ stored, model }: { stored: StoredPipeline; model: string }) {
  const { canEdit } = useAccess();
  const draft = usePipelineDraft(stored);
  const inputs = useInputs(`${storagePrefix(stored.id)}sample`);
  const [selection, open] = useState<Selection>({});
  const [stash] = useState<FieldStash>(() => new Map());
  const faults = useFaults(draft.document);
  const isNew = stored.version === 0;

  const builder: BuilderState = {
    pipeline: draft.document,
    published: isNew ? [] : takenNames(stored.document),
    stash,
    edit: draft.edit,
    faults: faults.some(({ location }) => location === "name") ? faults : [...draft.nameFaults, ...faults],
    readOnly: !canEdit,
    selection,
    open,
    sample: inputs.variables,
    setSample: (variables) => inputs.set({ variables }),
    model,
  };

  const detail = <DraftBadges version={stored.version} edited={draft.edited} />;
  const actions = (
    <>
      <FaultsMenu />
      <BuilderMenu stored={stored} draft={draft} />
      {canEdit && <PublishButton stored={stored} draft={draft} />}
    </>
  );
  return (
    <BuilderContext value={builder}>
      {isNew ? (
        <PageHeader title="New pipeline" parent={<PipelinesLink />} detail={detail}>
          {actions}
        </PageHeader>
      ) : (
        <PipelineHeader name={stored.document.name} detail={detail}>
          {actions}
        </PipelineHeader>
      )}
      <DraftNotices stored={stored} draft={draft} />
      <Workspace isNew={isNew} />
    </BuilderContext>
  );
}

function DraftNotices({ stored, draft }: { stored: StoredPipeline; draft: PipelineDraft }) {
  return (
    <div className={styles.notices}>
      {draft.base < stored.version && !draft.publish.isPending && (
        <Notice tone="warning">
          Version {stored.version} has been published since this draft began from version {draft.base}. Publish shows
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
  const { pipeline, selection } = useBuilder();
  const { node: at = -1, field: index = -1 } = selection;
  const node = pipeline.nodes[at];
  const field = node?.fields?.[index];
  if (node && field) {
    return <FieldEditor key={pathOf(selection)} node={node} at={at} field={field} index={index} />;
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
