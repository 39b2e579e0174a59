import { type ReactNode, useState } from "react";
import { Problem } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { useProject } from "@/session/access";
import type { DocumentKind, VersionInfo } from "./kind";
import { setLabel } from "./queries";

type Props<V extends VersionInfo> = {
  kind: DocumentKind<V>;
  version: V;
  /** Whether the children show a reason not to label this version. */
  risky?: boolean;
  children?: ReactNode;
  /** Is told of the label as it is typed. */
  onLabel?: (label: string) => void;
  onClose: () => void;
};

/** Points a new label at a version, or moves one there. */
export function LabelDialog<V extends VersionInfo>(props: Props<V>) {
  const { kind, version, risky, children, onLabel, onClose } = props;
  const project = useProject();
  const [typed, setTyped] = useState("");
  const label = typed.trim();
  const type = (text: string) => {
    setTyped(text);
    onLabel?.(text.trim());
  };
  const set = useChange(
    [kind.path],
    async () => {
      // An empty label, or one of dots, would make the request's path that of another route.
      if (!/^\p{L}/u.test(label)) {
        throw Problem.invalid("label", "must start with a letter");
      }
      await setLabel(kind.path, project, version, label);
    },
    onClose,
  );
  const moves = Object.hasOwn(version.labels, label);
  const hint = moves
    ? `It moves here from version ${version.labels[label]}.`
    : kind.labelEffect(`${version.name}@${label || "label"}`);
  return (
    <FormDialog
      title={`Label version ${version.version}`}
      submitLabel={risky ? `${moves ? "Move" : "Set"} anyway` : "Set label"}
      danger={risky}
      status={set}
      onSubmit={set.mutate}
      onClose={onClose}
    >
      <Field label="Label" name="label" hint={hint}>
        <Input placeholder="production" value={typed} onValue={type} />
      </Field>
      {children}
    </FormDialog>
  );
}
