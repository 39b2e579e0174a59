import type { Schemas } from "@/api/client";
import { asText, tryJSON } from "@/api/json";
import { Field } from "@/components/Field";
import { facts } from "@/components/format";
import { Input } from "@/components/Input";
import { NumberInput } from "@/components/NumberInput";
import { Select } from "@/components/Select";
import { useParsedText } from "@/components/useParsedText";
import styles from "./Editor.module.css";
import { SettingsDisclosure } from "./SettingsDisclosure";

type Settings = Schemas["PromptSettings"];

const numbers = [
  ["frequency_penalty", "Frequency penalty"],
  ["presence_penalty", "Presence penalty"],
  ["top_k", "Top K"],
] as const;

const verbosities = [
  { value: "", label: "Default" },
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
] as const;

/** Text that is not JSON goes into the document as it is, so that the server names the fault. */
const biasText = {
  read: (text: string) => (text.trim() === "" ? undefined : (tryJSON(text) ?? text)) as Settings["logit_bias"],
  print: (bias: Settings["logit_bias"]) => (bias === undefined ? "" : asText(bias)),
};

/** The settings that only some providers have. They are folded away, as few prompts set one. */
export function TuningFields({ settings, set }: { settings: Settings; set: (change: Settings) => void }) {
  const bias = useParsedText(settings.logit_bias, (logit_bias) => set({ logit_bias }), biasText);
  return (
    <div className={styles.wide}>
      <SettingsDisclosure title="Penalties and more" summary={summarizeTuning(settings)}>
        <div className={`${styles.grid} ${styles.tuning}`}>
          {numbers.map(([key, label]) => (
            <Field key={key} label={label} name={`settings.${key}`}>
              <NumberInput value={settings[key]} onNumber={(value) => set({ [key]: value })} />
            </Field>
          ))}
          <Field label="Verbosity" name="settings.verbosity">
            <Select
              value={settings.verbosity ?? ""}
              options={verbosities}
              onValue={(verbosity) => set({ verbosity: verbosity || undefined })}
            />
          </Field>
          <Field label="Logit bias" name="settings.logit_bias" className={styles.wide}>
            <Input mono placeholder='{"50256": -100}' {...bias} />
          </Field>
        </div>
      </SettingsDisclosure>
    </div>
  );
}

/** Names those of these settings that are set. */
export function summarizeTuning(settings: Settings): string {
  return facts(
    ...numbers.map(([key, label]) => settings[key] !== undefined && `${label.toLowerCase()} ${asText(settings[key])}`),
    settings.verbosity && `verbosity ${settings.verbosity}`,
    settings.logit_bias !== undefined && "logit bias",
  );
}
