import { Field } from "@/components/Field";
import styles from "./Editor.module.css";
import { NumberInput } from "./typed";

type Props = { name: string; value: number | null | undefined; onChange: (rounds: number | undefined) => void };

export function RoundsField({ name, value, onChange }: Props) {
  return (
    <Field label="Max Tool Rounds" name={name} className={styles.rounds}>
      <NumberInput inputMode="numeric" placeholder="5" title="From 1 to 20" value={value} onNumber={onChange} />
    </Field>
  );
}
