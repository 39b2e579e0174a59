import { useId } from "react";
import { useFieldControl } from "./Field";
import styles from "./Segmented.module.css";
import type { Option } from "./Select";

type Props<Value extends string> = {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onValue: (value: Value) => void;
};

/** A choice among a few options, all in view. */
export function Segmented<Value extends string>({ label, value, options, onValue }: Props<Value>) {
  const name = useId();
  const { id: _, ...description } = useFieldControl();
  return (
    <div role="radiogroup" aria-label={label} className={styles.group}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onValue(option.value)}
            {...description}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
