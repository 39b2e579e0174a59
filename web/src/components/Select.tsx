import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Control.module.css";
import { useFieldControl } from "./Field";

export type Option<Value extends string> = { value: Value; label: string; disabled?: boolean };

type Props<Value extends string> = Omit<ComponentProps<"select">, "value"> & {
  value: Value;
  options: readonly Option<Value>[];
  onValue: (value: Value) => void;
};

export function Select<Value extends string>({ options, onValue, className, ...rest }: Props<Value>) {
  return (
    <div className={clsx(styles.select, className)}>
      <select
        className={styles.control}
        onChange={(event) => onValue(event.target.value as Value)}
        {...useFieldControl()}
        {...rest}
      >
        {options.map(({ value, label, disabled }) => (
          <option key={value} value={value} disabled={disabled}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </div>
  );
}

/** Makes options of a table whose entries have labels. */
export function optionsOf<Value extends string>(table: Record<Value, { label: string }>): Option<Value>[] {
  return (Object.keys(table) as Value[]).map((value) => ({ value, label: table[value].label }));
}
