import { useChange } from "@/api/useChange";
import { FormDialog } from "@/components/FormDialog";
import { useProject } from "@/session/access";
import type { DocumentKind, VersionInfo } from "./kind";
import { removeLabel } from "./queries";

type Props<V extends VersionInfo> = { kind: DocumentKind<V>; version: V; label: string; onClose: () => void };

export function UnlabelDialog<V extends VersionInfo>({ kind, version, label, onClose }: Props<V>) {
  const project = useProject();
  const remove = useChange([kind.path], () => removeLabel(kind.path, project, version, label), onClose);
  return (
    <FormDialog
      size="sm"
      title={`Remove the label ${label}?`}
      description={kind.unlabelEffect(`${version.name}@${label}`)}
      submitLabel="Remove"
      danger
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      {kind.LabelDependents && <kind.LabelDependents name={version.name} label={label} />}
    </FormDialog>
  );
}
