import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./Control.module.css";
import { useFieldControl } from "./Field";

type Props = ComponentProps<"textarea"> & { mono?: boolean; onValue?: (value: string) => void };

/** Grows with its text, from `rows` lines. */
export function Textarea({ mono, onValue, rows = 2, className, ...rest }: Props) {
  return (
    <textarea
      className={clsx(styles.control, styles.textarea, mono && styles.mono, className)}
      rows={rows}
      style={{ minHeight: `calc(${rows}lh + 14px)` }}
      spellCheck={!mono}
      onChange={(event) => onValue?.(event.target.value)}
      {...useFieldControl()}
      {...rest}
    />
  );
}
