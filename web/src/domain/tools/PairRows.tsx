import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { fieldError } from "@/api/problem";
import { Button, IconButton } from "@/components/Button";
import { useFormError } from "@/components/Form";
import { Input } from "@/components/Input";
import styles from "./Tools.module.css";
import type { Pair } from "./toolForm";

type Props = {
  legend: string;
  /** What one row is, such as "Header". */
  noun: string;
  /** The path by which the Form's error finds the rows. */
  name: string;
  hint: ReactNode;
  pairs: Pair[];
  onChange: (pairs: Pair[]) => void;
};

/** Edits names and their values. */
export function PairRows({ legend, noun, name, hint, pairs, onChange }: Props) {
  const fault = fieldError(useFormError(), name);
  return (
    <fieldset className={styles.group} aria-invalid={fault ? true : undefined} tabIndex={-1}>
      <legend>{legend}</legend>
      <div className={styles.rows}>
        {pairs.map((pair, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row's name changes as it is typed
          <div key={i} className={styles.pair}>
            <Input
              mono
              aria-label={`${noun} name`}
              placeholder="Name"
              value={pair.name}
              onValue={(name) => onChange(pairs.with(i, { ...pair, name }))}
            />
            <Input
              mono
              aria-label={`${noun} value`}
              placeholder="Value"
              value={pair.value}
              onValue={(value) => onChange(pairs.with(i, { ...pair, value }))}
            />
            <IconButton
              size="sm"
              icon={X}
              label={`Remove ${noun.toLowerCase()}`}
              onClick={() => onChange(pairs.toSpliced(i, 1))}
            />
          </div>
        ))}
        <Button
          size="sm"
          icon={Plus}
          className={styles.add}
          onClick={() => onChange([...pairs, { name: "", value: "" }])}
        >
          Add {noun.toLowerCase()}
        </Button>
      </div>
      <p role={fault ? "alert" : undefined} className={fault ? styles.fault : styles.hint}>
        {fault ?? hint}
      </p>
    </fieldset>
  );
}
