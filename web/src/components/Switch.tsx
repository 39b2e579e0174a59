import type { ComponentProps } from "react";
import styles from "./Toggle.module.css";

type Props = Omit<ComponentProps<"input">, "checked"> & {
  label: string;
  hideLabel?: boolean;
  checked: boolean;
  onChecked: (checked: boolean) => void;
};

export function Switch({ label, hideLabel, checked, onChecked, ...rest }: Props) {
  return (
    <label className={styles.label}>
      <input
        type="checkbox"
        role="switch"
        className={styles.switch}
        checked={checked}
        aria-checked={checked}
        onChange={(event) => onChecked(event.target.checked)}
        {...rest}
      />
      <span className={hideLabel ? "visually-hidden" : undefined}>{label}</span>
    </label>
  );
}
