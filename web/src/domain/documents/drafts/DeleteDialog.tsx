import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { api } from "@/api/client";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { useProject } from "@/session/access";
import type { Stored } from "./useDocumentDraft";

const notes = {
  prompts: "The prompt's runs stay.",
  toolsets: "Its clients will be refused. The runs of their calls stay.",
  pipelines: "Delete its batches first.",
};

type Props = {
  from: keyof typeof notes;
  latest: Stored<{ name?: string }>;
  onDeleted: () => void;
  onClose: () => void;
  children?: ReactNode;
};

/** Deletes every version of a prompt, a toolset or a pipeline, and then shows the list of the others. */
export function DeleteDialog({ from, latest: { id, version, document }, onDeleted, onClose, children }: Props) {
  const params = { path: { ref: id }, query: { project: useProject() } };
  const client = useQueryClient();
  const navigate = useNavigate();
  const remove = useMutation({
    mutationFn: () => api.DELETE(`/api/v1/${from}/{ref}`, { params }),
    async onSuccess() {
      onDeleted();
      await navigate({ to: `/${from}` });
      client.resetQueries({ queryKey: [from] });
      client.invalidateQueries({ queryKey: ["pipelines"] }); // they hold a deleted prompt in full
    },
  });
  return (
    <FormDialog
      danger
      size="sm"
      title={`Delete ${document.name}?`}
      description={`This deletes ${count(version, "version")} and cannot be undone. ${notes[from]}`}
      submitLabel="Delete"
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      {children}
    </FormDialog>
  );
}
