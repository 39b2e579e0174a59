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
  const uniqueParts = [...new Map(parts.map((part) => [part.path, part])).values()];
  const marked = Object.keys(marksOf(uniqueParts, marks)).length;
  if (uniqueParts.length === 0) {
    return null;
  }
  return (
    <Disclosure summary={marked > 0 ? `Secret or plain (${marked} marked)` : "Secret or plain"}>
      <p className={styles.hint}>{hint} Secret also takes a value out of earlier versions and runs, for good.</p>
      {uniqueParts.map(({ path, label, value }) => (
        <Field key={path} label={label} name={`${name}.${path}`} className={styles.part}>
          <code className="muted">{value}</code>
          <Select
            options={options}
            value={marks[path] ?? ""}
            onValue={(mark) => onValue({ ...marks, [path]: mark || undefined })}
          />
        </Field>
      ))}
    </Disclosure>
  );
}
