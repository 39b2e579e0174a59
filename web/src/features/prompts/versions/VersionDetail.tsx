import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Download, RotateCcw, Tag, X } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { Problem } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Button, IconButton } from "@/components/Button";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Diff } from "@/components/code/Diff";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Select } from "@/components/Select";
import { Loaded } from "@/components/States";
import { toast, toastError } from "@/components/Toast";
import { useAccess, useProject } from "@/session/access";
import { downloadYAML } from "../../drafts/download";
import { standaloneOf } from "../../drafts/standalone";
import { toYAML } from "../../drafts/yaml";
import { LabelChecks, useStandings } from "../../suites/LabelChecks";
import type { Version } from "../document";
import { LabelDependents } from "../PromptDependents";
import { promptQuery, savePrompt } from "../queries";
import { labelsOf } from "./labels";
import styles from "./Versions.module.css";

type Props = { version: Version; onClose: () => void };

/** A version's changes from another, by default the one before it. Against itself, it is shown in full. */
export function VersionDetail({
  version,
  against = Math.max(1, version.version - 1),
}: {
  version: Version;
  against?: number;
}) {
  const { project, canEdit } = useAccess();
  const navigate = useNavigate();
  const other = useQuery(promptQuery(project, `${version.name}@${against}`));
  const [dialog, setDialog] = useState<"label" | "restore" | { unlabel: string }>();
  const close = () => setDialog(undefined);
  const numbers = Array.from({ length: version.latest_version }, (_, i) => version.latest_version - i);
  const yaml = toYAML(standaloneOf(version));

  return (
    <>
      <div className={styles.heading}>
        <h2>Version {version.version}</h2>
        <Select
          aria-label="Compare with"
          value={String(against)}
          options={numbers.map((n) => ({
            value: String(n),
            label: n === version.version ? "Whole document" : `Changes from v${n}`,
          }))}
          onValue={(n) =>
            navigate({
              to: "/prompts/$name/versions",
              params: { name: version.name },
              search: { version: version.version, against: Number(n) },
            })
          }
        />
        <IconButton
          icon={Download}
          label="Export as YAML"
          onClick={() => downloadYAML(`${version.name}-v${version.version}`, standaloneOf(version)).catch(toastError)}
        />
        {canEdit && (
          <Button icon={Tag} onClick={() => setDialog("label")}>
            Add label
          </Button>
        )}
        {canEdit && version.version < version.latest_version && (
          <Button icon={RotateCcw} onClick={() => setDialog("restore")}>
            Restore
          </Button>
        )}
      </div>
      <div className={styles.labels}>
        {labelsOf(version).map((label) => (
          <span key={label} className={styles.reference}>
            <code>
              {version.name}@{label}
            </code>
            {canEdit && (
              <IconButton
                size="sm"
                icon={X}
                label={`Remove the label ${label}`}
                onClick={() => setDialog({ unlabel: label })}
              />
            )}
          </span>
        ))}
      </div>
      {against === version.version ? (
        <CodeBlock unfolded language="text" className={styles.whole} code={yaml} />
      ) : (
        <Loaded query={other}>{(before) => <Diff before={toYAML(standaloneOf(before))} after={yaml} />}</Loaded>
      )}
      {dialog === "label" && <LabelDialog version={version} onClose={close} />}
      {dialog === "restore" && <RestoreDialog version={version} onClose={close} />}
      {typeof dialog === "object" && <UnlabelDialog version={version} label={dialog.unlabel} onClose={close} />}
    </>
  );
}

function LabelDialog({ version, onClose }: Props) {
  const project = useProject();
  const [typed, setTyped] = useState("");
  const label = typed.trim();
  const set = useChange(
    ["prompts"],
    async () => {
      if (!/^\p{L}/u.test(label)) {
        throw Problem.invalid("label", "must start with a letter");
      }
      await api.PUT("/api/v1/prompts/{ref}/labels/{label}", {
        params: { path: { ref: version.id, label }, query: { project } },
        body: { version: version.version },
      });
    },
    onClose,
  );
  const { failing, ...suites } = useStandings(version);
  const moves = Object.hasOwn(version.labels, label);
  const hint = moves
    ? `It moves here from version ${version.labels[label]}.`
    : `Runs of ${version.name}@${label || "label"} will use this version.`;
  return (
    <FormDialog
      title={`Label version ${version.version}`}
      submitLabel={failing ? `${moves ? "Move" : "Set"} anyway` : "Set label"}
      danger={failing}
      status={set}
      onSubmit={set.mutate}
      onClose={onClose}
    >
      <Field label="Label" name="label" hint={hint}>
        <Input placeholder="production" value={typed} onValue={setTyped} />
      </Field>
      <LabelChecks version={version} {...suites} />
    </FormDialog>
  );
}

function UnlabelDialog({ version, label, onClose }: Props & { label: string }) {
  const project = useProject();
  const remove = useChange(
    ["prompts"],
    () =>
      api.DELETE("/api/v1/prompts/{ref}/labels/{label}", {
        params: { path: { ref: version.id, label }, query: { project } },
      }),
    onClose,
  );
  return (
    <FormDialog
      size="sm"
      title={`Remove the label ${label}?`}
      description={`New runs of ${version.name}@${label} will be refused.`}
      submitLabel="Remove"
      danger
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <LabelDependents name={version.name} label={label} />
    </FormDialog>
  );
}

function RestoreDialog({ version, onClose }: Props) {
  const project = useProject();
  const navigate = useNavigate();
  const restore = useChange(
    ["prompts"],
    () => savePrompt(project, standaloneOf(version), version.latest_version),
    show,
  );
  function show({ name, version: number }: Version) {
    toast(`Restored version ${version.version} as version ${number}`);
    navigate({ to: "/prompts/$name/versions", params: { name }, search: { version: number } });
  }
  return (
    <FormDialog
      size="sm"
      title={`Restore version ${version.version}?`}
      description={`It is saved again as version ${version.latest_version + 1}. The versions in between stay.`}
      submitLabel="Restore"
      status={restore}
      onSubmit={restore.mutate}
      onClose={onClose}
    />
  );
}
