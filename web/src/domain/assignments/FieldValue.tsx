import { asText, isObject, printJSON } from "@/api/json";
import { CodeBlock } from "@/components/code/CodeBlock";
import type { FormField } from "./answer";
import styles from "./Form.module.css";

type Props = {
  type: FormField["type"];
  value: unknown;
  /** The highest value of a rating. */
  max?: number;
};

/** Shows a value of any type of field. Text stays text, and a number that exactAPI has read keeps its digits. */
export function FieldValue({ type, value, max }: Props) {
  if (value === null || value === undefined || value === "") {
    return <p className="muted">Empty</p>;
  }
  if (type === "json" || isObject(value) || Array.isArray(value)) {
    return <CodeBlock className={styles.code} code={printJSON(value)} />;
  }
  if (type === "code") {
    return <CodeBlock className={styles.code} language="text" code={asText(value)} />;
  }
  return (
    <p dir="auto" className={styles.text}>
      {textOf(value)}
      {max && <span className="muted"> of {asText(max)}</span>}
    </p>
  );
}

function textOf(value: unknown): string {
  if (typeof value === "boolean") {
    return value ? "Yes" : "No";
  }
  return asText(value);
}
