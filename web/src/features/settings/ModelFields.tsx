import { Field } from "@/components/Field";
import { Input } from "@/components/Input";
import { RowsField } from "@/components/RowsField";
import { optionsOf, Select } from "@/components/Select";
import { imageChoices, type ModelRow, type PriceRow } from "./providerForm";

// These are the parts of a provider's form that have a row for each model.

type Rows<Row> = { value: Row[]; onValue: (rows: Row[]) => void };

const priceParts = [
  { part: "input", label: "Input" },
  { part: "cached", label: "Cache read", placeholder: "Default" },
  { part: "cache_write", label: "Cache write", placeholder: "Default" },
  { part: "output", label: "Output" },
] as const;

const priceHint =
  "US dollars for a million tokens. A price here replaces the built-in table's. Without either, runs show no cost. " +
  "By default the cache costs the same as input, but for Claude a read costs 0.1 times that, and a write 1.25 times.";

export function PricesField(rows: Rows<PriceRow>) {
  return (
    <RowsField
      label="Prices"
      hint={priceHint}
      noun="price"
      headings={["Model id", ...priceParts.map(({ label }) => label)]}
      columns="2.2fr 1fr 1fr 1fr 1fr"
      blank={{ model: "", input: "", cached: "", cache_write: "", output: "" }}
      {...rows}
    >
      {(row, change, i) => (
        <>
          <Field label="Model id" name={`prices[${i}].model`} hideLabel>
            <Input value={row.model} onValue={(model) => change({ model })} />
          </Field>
          {priceParts.map(({ part, label, ...look }) => (
            <Field key={part} label={label} name={`prices.${row.model.trim()}.${part}`} hideLabel>
              <Input inputMode="decimal" value={row[part]} onValue={(text) => change({ [part]: text })} {...look} />
            </Field>
          ))}
        </>
      )}
    </RowsField>
  );
}

export function ModelsField(rows: Rows<ModelRow>) {
  return (
    <RowsField<ModelRow>
      label="Windows and images"
      hint="What a model takes, where the built-in table lacks it or is wrong. Long runs are kept within the window."
      noun="model"
      headings={["Model id", "Window in tokens", "Takes images"]}
      columns="2.2fr 2fr 2fr"
      blank={{ model: "", window: "", images: "" }}
      {...rows}
    >
      {(row, change, i) => (
        <>
          <Field label="Model id" name={`models[${i}].model`} hideLabel>
            <Input value={row.model} onValue={(model) => change({ model })} />
          </Field>
          <Field label="Window in tokens" name={`models.${row.model.trim()}.context_window`} hideLabel>
            <Input
              inputMode="numeric"
              placeholder="Default"
              value={row.window}
              onValue={(window) => change({ window })}
            />
          </Field>
          <Field label="Takes images" hideLabel>
            <Select options={optionsOf(imageChoices)} value={row.images} onValue={(images) => change({ images })} />
          </Field>
        </>
      )}
    </RowsField>
  );
}
