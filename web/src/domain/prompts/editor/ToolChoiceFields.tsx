import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { fieldError, sentence } from "@/api/problem";
import { Field } from "@/components/Field";
import { useFormError } from "@/components/Form";
import { Input } from "@/components/Input";
import { Switch } from "@/components/Switch";
import { modelQuery } from "@/domain/models/queries";
import { toolName } from "@/domain/tools/toolForm";
import { useProject } from "@/session/access";
import type { PromptSetup } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { useBoundTools } from "./useBoundTools";

const modes = {
  none: "The model calls no tool.",
  auto: "The model decides whether and what to call.",
  required: "The model's first turn must call a tool.",
  any: "What Anthropic and Gemini call required.",
  named: "The model's first turn must call the tool that you name.",
};

export function ToolChoiceFields({ document }: { document: PromptSetup }) {
  const { set } = useEditing();
  const isOn = document.tool_choice !== undefined;
  return (
    <div className={styles.choice}>
      <Switch label="Tool choice" checked={isOn} onChecked={(on) => set({ tool_choice: on ? "auto" : undefined })} />
      {isOn ? <Modes document={document} /> : <p className={styles.hint}>While it is off, the model decides.</p>}
    </div>
  );
}

function Modes({ document }: { document: PromptSetup }) {
  const { set } = useEditing();
  const id = useId();
  const unsupported = useUnsupportedModes(document);
  const error = useFormError();
  const { tool_choice: choice, tools = [], bindings } = document;
  const named = typeof choice === "object" ? choice : undefined;
  const fault = named ? undefined : fieldError(error, "tool_choice");
  const bound = useBoundTools(bindings).flatMap((lists) => lists.flatMap((list) => list ?? []));
  const names = [...new Set([...tools.map(toolName), ...bound.map(({ name }) => name)])];

  return (
    <>
      <div
        role="radiogroup"
        aria-label="Tool choice mode"
        aria-invalid={fault ? true : undefined}
        tabIndex={-1}
        className={styles.modes}
      >
        {Object.entries(modes).map(([mode, meaning]) => (
          <label key={mode}>
            <input
              type="radio"
              name={id}
              aria-label={mode}
              aria-describedby={`${id}-${mode}`}
              checked={mode === (named ? "named" : choice)}
              disabled={unsupported[mode] !== undefined}
              onChange={() => set({ tool_choice: mode === "named" ? { name: names[0] ?? "" } : mode })}
            />
            <code>{mode}</code>
            <span id={`${id}-${mode}`} className={unsupported[mode] ? styles.lacking : styles.hint}>
              {unsupported[mode] ? `Not available. ${sentence(unsupported[mode])}` : meaning}
            </span>
          </label>
        ))}
      </div>
      {fault && (
        <p role="alert" className={styles.fault}>
          {fault}
        </p>
      )}
      {named && (
        <Field label="Tool to call" name="tool_choice">
          <Input mono list={id} value={named.name} onValue={(name) => set({ tool_choice: { name } })} />
          <datalist id={id}>
            {names.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
      )}
    </>
  );
}

/** Returns, by mode, why the model does not take it. Nothing is known of a model that cannot be checked. */
function useUnsupportedModes({ model, settings }: PromptSetup): Record<string, string | undefined> {
  const { data } = useQuery({ ...modelQuery(useProject(), model, settings), placeholderData: keepPreviousData });
  return data?.tool_choices ?? {};
}
