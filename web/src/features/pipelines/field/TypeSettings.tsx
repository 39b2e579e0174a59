import { asText, printJSON, tryJSON } from "@/api/json";
import { Field } from "@/components/Field";
import { NumberInput } from "@/components/NumberInput";
import { Textarea } from "@/components/Textarea";
import { useParsedText } from "@/components/useParsedText";
import { FieldControl } from "@/domain/assignments/FieldControl";
import { unlessEmpty } from "@/domain/prompts/document";
import { faultAt } from "../faults";
import { formField, readValue } from "../sample";
import type { FieldEditing } from "./editing";

/** What a field's type needs to know beyond its name. */
export function TypeSettings(editing: FieldEditing) {
  const { field, change, faults } = editing;
  switch (field.type) {
    case "select":
      return <Options {...editing} />;
    case "json":
      return <Schema {...editing} />;
    case "rating":
      return (
        <Field label="Highest rating" error={faultAt(faults, "max")}>
          <NumberInput placeholder="5" value={field.max} onNumber={(max) => change((last) => ({ ...last, max }))} />
        </Field>
      );
    default:
      return null;
  }
}

const lines = {
  read: (text: string) => unlessEmpty(text.split("\n").flatMap((line) => line.trim() || [])),
  print: (options: string[] = []) => options.join("\n"),
};

function Options({ field, change, faults }: FieldEditing) {
  const typed = useParsedText(field.options, (options) => change((last) => ({ ...last, options })), lines);
  return (
    <Field label="Options" hint="One on each line." error={faultAt(faults, "options")}>
      <Textarea rows={3} {...typed} />
    </Field>
  );
}

/** Text that is not yet JSON goes into the draft as it is, so that a reload keeps it and the server refuses it. */
const schemas = {
  read: (text: string): unknown => (text.trim() ? readValue("json", text) : undefined),
  print: (schema: unknown) => asText(schema, 2),
};

function jsonFault(text: string): string | undefined {
  return text.trim() && tryJSON(text) === undefined ? "This is not JSON." : undefined;
}

function Schema({ field, change, faults }: FieldEditing) {
  const typed = useParsedText(field.schema, (schema) => change((last) => ({ ...last, schema })), schemas);
  return (
    <Field label="JSON Schema" optional error={jsonFault(typed.value) ?? faultAt(faults, "schema")}>
      <Textarea mono rows={3} placeholder='{"type": "object"}' {...typed} />
    </Field>
  );
}

export function StaticValue({ field, change, faults }: FieldEditing) {
  const isJSON = field.type === "json";
  const set = (value: unknown) => change((last) => ({ ...last, value: value ?? undefined }));
  const typed = useParsedText(field.value, set, {
    read(text) {
      if (isJSON) {
        return tryJSON(text);
      }
      return text === "" ? undefined : readValue(field.type, text);
    },
    print: (value) => (isJSON && value !== undefined ? printJSON(value, 2) : asText(value)),
  });
  const isChosen = ["boolean", "select", "rating"].includes(field.type);
  return (
    <Field label="Value" error={(isJSON ? jsonFault(typed.value) : undefined) ?? faultAt(faults, "value")}>
      <FieldControl
        field={{ ...formField(field), label: "Value" }}
        value={isChosen ? field.value : typed.value}
        onValue={isChosen ? set : (text) => typed.onValue(String(text))}
      />
    </Field>
  );
}
