import { Field } from "@/components/Field";
import { Textarea } from "@/components/Textarea";
import styles from "./Playground.module.css";

type Props = { names: string[]; values: Record<string, string>; onChange: (values: Record<string, string>) => void };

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
            value={Object.hasOwn(values, name) ? values[name] : ""}
            onValue={(value) => onChange({ ...values, [name]: value })}
          />
        </Field>
      ))}
    </fieldset>
  );
}
