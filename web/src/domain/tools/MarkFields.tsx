import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import styles from "./MarkFields.module.css";
import { type Marks, marksOf, type Part } from "./marks";

const options = [
  { value: "", label: "Automatic" },
  { value: "secret", label: "Secret" },
  { value: "plain", label: "Plain" },
] as const;

type Props = {
  /** The path of the marks, by which the Form's error finds them. */
  name: string;
  /** What becomes of a value that has no mark. */
  hint: string;
  parts: Part[];
  value: Marks;
  onValue: (marks: Marks) => void;
};

/** Lets an owner say of each value of a request whether it is a secret. */
export function MarkFields({ name, hint, parts, value: marks, onValue }: Props) {
  const places = [...new Map(parts.map((part) => [part.place, part])).values()];
  const marked = Object.keys(marksOf(places, marks)).length;
  if (places.length === 0) {
    return null;
  }
  return (
    <Disclosure summary={marked > 0 ? `Secret or plain (${marked} marked)` : "Secret or plain"}>
      <p className={styles.hint}>{hint} Secret also takes a value out of earlier versions and runs, for good.</p>
      {places.map(({ place, label, value }) => (
        <Field key={place} label={label} name={`${name}.${place}`} className={styles.part}>
          <code className="muted">{value}</code>
          <Select
            options={options}
            value={marks[place] ?? ""}
            onValue={(mark) => onValue({ ...marks, [place]: mark || undefined })}
          />
        </Field>
      ))}
    </Disclosure>
  );
}
