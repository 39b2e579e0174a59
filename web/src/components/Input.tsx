import clsx from "clsx";
import { Search } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Control.module.css";
import { useFieldControl } from "./Field";

type Props = ComponentProps<"input"> & { mono?: boolean; onValue?: (value: string) => void };

export function Input({ mono, onValue, className, ...rest }: Props) {
  return (
    <input
      className={clsx(styles.control, mono && styles.mono, className)}
      autoComplete="off"
      spellCheck={false}
      onChange={(event) => onValue?.(event.target.value)}
      {...useFieldControl()}
      {...rest}
    />
  );
}

export function SearchInput({ label, className, ...rest }: Props & { label: string }) {
  return (
    <div className={clsx(styles.search, className)}>
      <Search aria-hidden />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </div>
  );
}
