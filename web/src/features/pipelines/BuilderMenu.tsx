import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { ArrowRightToLine, Download, Ellipsis, History, Trash2, Undo2, Upload } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { api } from "@/api/client";
import { Button, IconButton } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { useProject } from "@/shell/access";
import { useBuilding } from "./context";
import type { Pipeline } from "./document";
import { ImportPipelineDialog } from "./ImportPipelineDialog";
import { MoveDialog } from "./MoveDialog";
import type { Origin, PipelineDraft } from "./usePipelineDraft";

const VersionsDialog = lazy(async () => ({ default: (await import("./VersionDialogs")).VersionsDialog }));

type Props = { origin: Origin; draft: PipelineDraft };

export function BuilderMenu({ origin, draft }: Props) {
  const { pipeline, readOnly } = useBuilding();
  const [dialog, setDialog] = useState<"versions" | "import" | "move" | "discard" | "delete">();
  const close = () => setDialog(undefined);
  const isPublished = origin.version > 0;
  return (
    <>
      {isPublished && (
        <Button variant="ghost" icon={History} onClick={() => setDialog("versions")}>
          Versions
        </Button>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        <MenuItem icon={Download} onSelect={() => exportYAML(pipeline).catch(toastError)}>
          Export as YAML
        </MenuItem>
        {!readOnly && (
          <>
            <MenuItem icon={Upload} onSelect={() => setDialog("import")}>
              Import YAML
            </MenuItem>
            <MenuItem icon={ArrowRightToLine} disabled={origin.version < 2} onSelect={() => setDialog("move")}>
              Move unfinished tasks
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Undo2} disabled={!draft.edited} onSelect={() => setDialog("discard")}>
              Discard draft
            </MenuItem>
            <MenuItem icon={Trash2} danger disabled={!isPublished} onSelect={() => setDialog("delete")}>
              Delete pipeline
            </MenuItem>
          </>
        )}
      </Menu>
      <Suspense>{dialog === "versions" && <VersionsDialog latest={origin} onClose={close} />}</Suspense>
      {dialog === "import" && (
        <ImportPipelineDialog name={isPublished ? origin.document.name : undefined} onClose={close} />
      )}
      {dialog === "move" && <MoveDialog origin={origin} onClose={close} />}
      {dialog === "discard" && <DiscardDialog origin={origin} draft={draft} onClose={close} />}
      {dialog === "delete" && <DeleteDialog origin={origin} draft={draft} onClose={close} />}
    </>
  );
}

async function exportYAML(pipeline: Pipeline) {
  const { pipelineToYAML } = await import("./yaml");
  const href = URL.createObjectURL(new Blob([pipelineToYAML(pipeline)], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: `${pipeline.name || "pipeline"}.yaml` }).click();
  URL.revokeObjectURL(href);
}

function DiscardDialog({ origin: { version }, draft, onClose }: Props & { onClose: () => void }) {
  const { open } = useBuilding();
  function discard() {
    draft.discard();
    open({});
    onClose();
  }
  return (
    <FormDialog
      danger
      size="sm"
      title="Discard the draft?"
      description={version > 0 ? `The Builder goes back to version ${version}.` : "The Builder starts afresh."}
      submitLabel="Discard"
      onSubmit={discard}
      onClose={onClose}
    />
  );
}

function DeleteDialog({ origin, draft, onClose }: Props & { onClose: () => void }) {
  const params = { path: { ref: origin.id }, query: { project: useProject() } };
  const client = useQueryClient();
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => api.DELETE("/api/v1/pipelines/{ref}", { params }),
    async onSuccess() {
      draft.discard();
      await navigate({ to: "/pipelines" });
      client.resetQueries({ queryKey: ["pipelines"] });
    },
  });
  return (
    <FormDialog
      danger
      size="sm"
      title={`Delete ${origin.document.name}?`}
      description={`This deletes ${count(origin.version, "version")} and cannot be undone. Delete its batches first.`}
      submitLabel="Delete"
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    />
  );
}
