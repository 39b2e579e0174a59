import { Field } from "@/components/Field";
import { NumberInput } from "@/components/NumberInput";
import styles from "./Editor.module.css";

type Props = { name: string; value: number | null | undefined; onChange: (rounds: number | undefined) => void };

export function RoundsField({ name, value, onChange }: Props) {
  return (
    <Field label="Max Tool Rounds" name={name} className={styles.rounds}>
      <NumberInput inputMode="numeric" placeholder="5" title="From 1 to 500" value={value} onNumber={onChange} />
    </Field>
  );
}
