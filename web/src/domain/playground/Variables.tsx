import { ownValue } from "@/api/json";
import { Field } from "@/components/Field";
import { Textarea } from "@/components/Textarea";
import styles from "./Playground.module.css";

type Props = { names: string[]; values: Record<string, string>; onChange: (values: Record<string, string>) => void };

/** A field for each of a prompt's variables. */
export function Variables({ names, values, onChange }: Props) {
  if (names.length === 0) {
    return null;
  }
  return (
    <fieldset aria-label="Variables" className={styles.variables}>
      {names.map((name) => (
        <Field key={name} label={name} name={`variables.${name}`} className={styles.variable}>
          <Textarea
            rows={1}
            placeholder="Value"
            value={ownValue(values, name) ?? ""}
            onValue={(value) => onChange({ ...values, [name]: value })}
          />
        </Field>
      ))}
    </fieldset>
  );
}
