import { useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { useCallback, useState } from "react";
import { Problem } from "@/api/problem";
import { Button } from "@/components/Button";
import { Field, FieldRow } from "@/components/Field";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Select } from "@/components/Select";
import { versionNumbers } from "@/domain/documents/versions/labels";
import { inputsFor, starterPrompt, takenNames, type Variable } from "@/domain/pipelines/document";
import type { Edit, PromptDocument, PromptVersion } from "@/domain/prompts/document";
import { PromptEditor } from "@/domain/prompts/editor/PromptEditor";
import { promptsQuery } from "@/domain/prompts/queries";
import { useProject } from "@/session/access";
import shared from "../Builder.module.css";
import { useBuilder } from "../context";
import { type Fault, faultsUnder } from "../faults";
import { VariableList } from "../VariableList";
import type { FieldEditing } from "./editing";
import styles from "./Field.module.css";

type Props = FieldEditing & {
  variables: Variable[];
  /** The version that the field names, once it is loaded. */
  saved?: PromptVersion;
};

/** An LLM field's prompt: its own, to edit, or a saved one, to read. */
export function FieldPrompt({ variables, saved, ...editing }: Props) {
  const { field, change, faults } = editing;
  const { readOnly } = useBuilder();
  const inline = typeof field.prompt === "object" ? field.prompt : undefined;
  const prompt = inline ?? saved?.document;
  const editPrompt = useCallback(
    (edit: Edit) => change((last) => (typeof last.prompt === "object" ? { ...last, prompt: edit(last.prompt) } : last)),
    [change],
  );
  // The editor moves the focus to the fault that it is given, so it gets one only when that is asked for.
  const [shown, show] = useState<{ of?: PromptDocument; error: Problem }>();
  const [fault] = faultsUnder(faults, "prompt");

  return (
    <>
      <div className={shared.fields}>
        <PromptChoice {...editing} saved={saved} />
        <VariableList variables={variables.map(({ name }) => `{{${name}}}`)} />
      </div>
      {prompt && (
        <PromptEditor
          value={prompt}
          onEdit={editPrompt}
          error={shown?.of === prompt ? shown.error : null}
          readOnly={readOnly || !inline}
        />
      )}
      {fault && <PromptFault fault={fault} prompt={prompt} onShow={(error) => show({ of: prompt, error })} />}
    </>
  );
}

type FaultProps = { fault: Fault; prompt?: PromptDocument; onShow: (error: Problem) => void };

function PromptFault({ fault: { location, message }, prompt, onShow }: FaultProps) {
  const { pipeline, edit } = useBuilder();
  const error = Problem.invalid(location, message);
  const missing = prompt ? inputsFor(prompt, takenNames(pipeline)) : [];
  const addInputs = () => edit((last) => ({ ...last, inputs: [...last.inputs, ...missing] }));
  const action = location ? (
    <Button size="sm" onClick={() => onShow(error)}>
      Show
    </Button>
  ) : (
    missing.length > 0 && (
      <Button size="sm" onClick={addInputs}>
        Add {count(missing.length, "input")}
      </Button>
    )
  );
  return (
    <div className={styles.promptFault}>
      <Notice tone="danger" action={action}>
        {location ? error.message : error.reason}
      </Notice>
    </div>
  );
}

function PromptChoice({ field, change, saved }: FieldEditing & { saved?: PromptVersion }) {
  const { pipeline, readOnly, model } = useBuilder();
  const { data: prompts = [] } = useQuery(promptsQuery(useProject()));
  const [lastInline, setLastInline] = useState<PromptDocument>();
  const set = (prompt: PromptDocument | string) => change((last) => ({ ...last, prompt }));
  const [name = "", version = ""] = typeof field.prompt === "string" ? field.prompt.split("@") : [];
  const latestOf = (name: string) => prompts.find((prompt) => prompt.name === name)?.version ?? 0;
  const latest = latestOf(name);
  const names = new Set(["", name, ...prompts.map((prompt) => prompt.name)]);
  const versions = new Set([...versionNumbers(latest).map(String), version]);

  function choose(chosen: string) {
    if (typeof field.prompt === "object") {
      setLastInline(field.prompt);
    }
    const own = lastInline ?? saved?.document ?? starterPrompt(model, pipeline.inputs[0]?.name);
    set(chosen ? `${chosen}@${latestOf(chosen)}` : own);
  }

  return (
    <fieldset disabled={readOnly} className={styles.choice}>
      <FieldRow>
        <Field label="Prompt">
          <Select
            value={name}
            options={[...names].map((value) => ({ value, label: value ? `Saved: ${value}` : "Written here" }))}
            onValue={choose}
          />
        </Field>
        {name && (
          <Field label="Prompt version">
            <Select
              value={version}
              options={[...versions].map((n) => ({ value: n, label: n === `${latest}` ? `v${n} (latest)` : `v${n}` }))}
              onValue={(n) => set(`${name}@${n}`)}
            />
          </Field>
        )}
      </FieldRow>
      {Number.parseInt(version, 10) < latest && !readOnly && (
        <Notice
          tone="accent"
          action={
            <Button size="sm" onClick={() => set(`${name}@${latest}`)}>
              Use v{latest}
            </Button>
          }
        >
          The prompt has a newer version. Tasks get it only once you choose it and publish.
        </Notice>
      )}
      {name && saved && !readOnly && (
        <Button size="sm" icon={Copy} onClick={() => set(saved.document)}>
          Edit a copy here
        </Button>
      )}
    </fieldset>
  );
}
