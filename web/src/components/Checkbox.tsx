import type { ComponentProps, ReactNode } from "react";
import styles from "./Toggle.module.css";

type Props = ComponentProps<"input"> & { label: ReactNode; hideLabel?: boolean; onChecked: (checked: boolean) => void };

export function Checkbox({ label, hideLabel, onChecked, ...rest }: Props) {
  return (
    <label className={styles.label}>
      <input
        type="checkbox"
        className={styles.checkbox}
        onChange={(event) => onChecked(event.target.checked)}
        {...rest}
      />
      <span className={hideLabel ? "visually-hidden" : undefined}>{label}</span>
    </label>
  );
}
