import { asText } from "@/api/json";
import { Input } from "@/components/Input";
import { Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { Textarea } from "@/components/Textarea";
import type { FormField } from "./answer";

type Props = { field: FormField; value: unknown; onValue: (value: unknown) => void };

/** The control for a field's type. */
export function FieldControl({ field, value, onValue }: Props) {
  const text = { value: asText(value ?? ""), onValue };
  switch (field.type) {
    case "short_text":
      return <Input dir="auto" spellCheck {...text} />;
    case "long_text":
      return <Textarea dir="auto" rows={3} {...text} />;
    case "code":
    case "json":
      return <Textarea mono rows={4} {...text} />;
    case "number":
      return <Input inputMode="decimal" {...text} />; // a browser's own number field would round a long one
    case "datetime":
      return <Input placeholder="2026-03-31 or 2026-03-31T14:00:00Z" {...text} />;
    default:
      return <Choice field={field} value={value} onValue={onValue} />;
  }
}

function choicesOf({ type, options = [], max = 5 }: FormField): { label: string; means: unknown }[] {
  if (type === "boolean") {
    return [
      { label: "Yes", means: true },
      { label: "No", means: false },
    ];
  }
  const values = type === "rating" ? Array.from({ length: max }, (_, i) => i + 1) : options;
  return values.map((means) => ({ label: String(means), means }));
}

const mostInView = 10;

function Choice({ field, value, onValue }: Props) {
  const choices = choicesOf(field);
  const options = choices.map(({ label }) => ({ value: label, label }));
  const chosen = choices.find(({ means }) => means === value)?.label ?? "";
  const choose = (label: string) => onValue(choices.find((choice) => choice.label === label)?.means ?? null);
  if (field.type === "select" || choices.length > mostInView) {
    const none = { value: "", label: field.optional ? "None" : "Choose…" };
    return <Select options={[none, ...options]} value={chosen} onValue={choose} />;
  }
  const none = field.optional ? [{ value: "", label: "Empty" }] : [];
  return <Segmented label={field.label} options={[...options, ...none]} value={chosen} onValue={choose} />;
}
