import { Checkbox } from "@/components/Checkbox";
import { Field, FieldRow } from "@/components/Field";
import { Input } from "@/components/Input";
import { RowsField } from "@/components/RowsField";
import { type Option, Select } from "@/components/Select";
import styles from "@/domain/suites/Suites.module.css";
import { describeVariant } from "../describe";
import type { Added, Variant } from "./variants";

type OwnProps = { own: Variant[]; leftOut: string[]; onLeftOut: (names: string[]) => void };

/** Chooses which of a suite's own variants are run. The last one cannot be left out. */
export function OwnVariants({ own, leftOut, onLeftOut }: OwnProps) {
  const kept = own.filter(({ name }) => !leftOut.includes(name));
  return (
    <fieldset className={styles.variants}>
      <legend>The suite's variants</legend>
      {own.map((variant) => (
        <Checkbox
          key={variant.name}
          label={
            <>
              {variant.name}
              {variant === kept[0] && " (baseline)"} <span className="muted">· {describeVariant(variant)}</span>
            </>
          }
          checked={kept.includes(variant)}
          disabled={kept.length === 1 && variant === kept[0]}
          onChecked={(checked) =>
            onLeftOut(checked ? leftOut.filter((name) => name !== variant.name) : [...leftOut, variant.name])
          }
        />
      ))}
    </fieldset>
  );
}

type AddedProps = {
  prompts: Option<string>[];
  /** How many variants come before these in the request. */
  after: number;
  value: Added[];
  onValue: (added: Added[]) => void;
};

/** Takes variants for this check alone. */
export function AddedVariants({ prompts, after, ...rows }: AddedProps) {
  return (
    <RowsField
      label="Compare with"
      hint={
        rows.value.length > 0 &&
        "Each is the baseline with your changes, and is not saved. Write settings like temperature: 0, seed: 1."
      }
      noun="variant"
      columns="minmax(0, 1fr)"
      blank={{ prompt: "", model: "", settings: "" }}
      {...rows}
    >
      {({ prompt, model, settings }, change, i) => (
        <FieldRow>
          <Field hideLabel label={`Prompt of variant ${i + 1}`} name={`variants[${after + i}].prompt`}>
            <Select
              options={[{ value: "", label: "Same prompt" }, ...prompts]}
              value={prompt}
              onValue={(prompt) => change({ prompt })}
            />
          </Field>
          <Field hideLabel label={`Model of variant ${i + 1}`} name={`variants[${after + i}].model`}>
            <Input placeholder="Same model" value={model} onValue={(model) => change({ model })} />
          </Field>
          <Field hideLabel label={`Settings of variant ${i + 1}`} name={`variants[${after + i}].settings`}>
            <Input placeholder="Same settings" value={settings} onValue={(settings) => change({ settings })} />
          </Field>
        </FieldRow>
      )}
    </RowsField>
  );
}
