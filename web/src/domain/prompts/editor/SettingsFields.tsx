import type { Schemas } from "@/api/client";
import { asText, tryJSON } from "@/api/json";
import { Checkbox } from "@/components/Checkbox";
import { JSONEditor } from "@/components/code/JSONEditor";
import { Field } from "@/components/Field";
import { NumberInput } from "@/components/NumberInput";
import { Select } from "@/components/Select";
import { Switch } from "@/components/Switch";
import { Textarea } from "@/components/Textarea";
import { useParsedText } from "@/components/useParsedText";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { unlessBlank, unlessEmpty } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { SwitchField } from "./SwitchField";
import { TuningFields } from "./TuningFields";

type Settings = Schemas["PromptSettings"];
type Format = Schemas["PromptResponseFormat"];
type Props = { settings: Settings; set: (change: Settings) => void };

const numbers = [
  ["temperature", "Temperature"],
  ["top_p", "Top P"],
  ["max_tokens", "Max tokens"],
  ["seed", "Seed"],
] as const;

const formats = [
  { value: "text", label: "Text" },
  { value: "json_object", label: "JSON object" },
  { value: "json_schema", label: "JSON Schema" },
] as const;

const efforts = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

const reasonings = [
  { value: "", label: "Default" },
  ...efforts.map((effort) => ({ value: effort, label: `Effort: ${effort}` })),
  { value: "budget", label: "A budget of tokens" },
] as const;

/** One sequence a line, with `\n` for a line break and `\\` for a backslash. */
const stopLines = {
  read: (text: string): Settings["stop"] =>
    unlessEmpty(text.split("\n").filter(Boolean))?.map((line) =>
      line.replace(/\\([n\\])/g, (_, c) => (c === "n" ? "\n" : c)),
    ),
  print: (stop: Settings["stop"] = []) =>
    [stop]
      .flat()
      .map((sequence) => sequence.replaceAll("\\", "\\\\").replaceAll("\n", "\\n"))
      .join("\n"),
};

const schemaText = { read: (text: string) => tryJSON(text) ?? text, print: (schema: unknown) => asText(schema, 2) };

export function SettingsFields({ settings = {} }: { settings?: Settings }) {
  const editing = useEditing();
  function set(change: Settings) {
    editing.set({ settings: unlessBlank({ ...settings, ...change }) });
  }
  const stop = useParsedText(settings.stop, (stop) => set({ stop }), stopLines);
  const format = settings.response_format;
  const swap = useValuePerChoice<Format["type"], Settings["response_format"]>();

  function setFormat(type: Format["type"]) {
    const schema = type === "json_schema" ? { type: "object", properties: {} } : undefined;
    const earlier = swap(format, { from: format?.type ?? "text", to: type });
    set({ response_format: type === "text" ? undefined : (earlier ?? { type, schema }) });
  }

  return (
    <div className={styles.grid}>
      {numbers.map(([key, label]) => (
        <Field key={key} label={label} name={`settings.${key}`}>
          <NumberInput value={settings[key]} onNumber={(value) => set({ [key]: value })} />
        </Field>
      ))}
      <ReasoningFields settings={settings} set={set} />
      <Field label="Response format" name="settings.response_format">
        <Select value={format?.type ?? "text"} options={formats} onValue={setFormat} />
      </Field>
      {format?.type === "json_schema" && (
        <SchemaFields format={format} onChange={(response_format) => set({ response_format })} />
      )}
      <Field label="Stop sequences" name="settings.stop" className={styles.wide}>
        <Textarea mono rows={1} placeholder="One a line; \n is a line break" {...stop} />
      </Field>
      <TuningFields settings={settings} set={set} />
      <Switch
        label="Stream the answer"
        checked={settings.stream !== false}
        onChecked={(on) => set({ stream: on ? undefined : false })}
      />
      <SwitchField
        label="Parallel tool calls"
        name="settings.parallel_tool_calls"
        hint="When it is off, the model makes one call a round."
        checked={settings.parallel_tool_calls !== false}
        onChecked={(on) => set({ parallel_tool_calls: on ? undefined : false })}
      />
      <SwitchField
        label="Prompt caching"
        name="settings.cache"
        hint="Asks the provider to cache requests. Some providers do so unasked."
        checked={settings.cache !== false}
        onChecked={(on) => set({ cache: on ? undefined : false })}
      />
    </div>
  );
}

function reasoningOf(choice: (typeof reasonings)[number]["value"]): Settings["reasoning"] {
  if (choice === "budget") {
    return { budget_tokens: 2048 };
  }
  return choice ? { effort: choice } : undefined;
}

function ReasoningFields({ settings: { reasoning }, set }: Props) {
  const hasBudget = reasoning !== undefined && reasoning.effort === undefined;
  return (
    <>
      <Field label="Reasoning" name={hasBudget ? undefined : "settings.reasoning"}>
        <Select
          value={hasBudget ? "budget" : (reasoning?.effort ?? "")}
          options={reasonings}
          onValue={(choice) => set({ reasoning: reasoningOf(choice) })}
        />
      </Field>
      {hasBudget && (
        <Field label="Reasoning tokens" name="settings.reasoning">
          <NumberInput
            value={reasoning.budget_tokens}
            onNumber={(budget_tokens) => set({ reasoning: { budget_tokens } })}
          />
        </Field>
      )}
    </>
  );
}

function SchemaFields({ format, onChange }: { format: Format; onChange: (format: Format) => void }) {
  const { readOnly } = useEditing();
  const typed = useParsedText(format.schema, (schema) => onChange({ ...format, schema }), schemaText);
  return (
    <div className={`${styles.wide} ${styles.choice}`}>
      <JSONEditor label="Response schema" readOnly={readOnly} {...typed} />
      <Checkbox
        label="Have the provider enforce it strictly"
        checked={format.strict === true}
        onChecked={(on) => onChange({ ...format, strict: on || undefined })}
      />
    </div>
  );
}
