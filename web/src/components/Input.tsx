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

/** For a key or a token. The preview of a stored one is its placeholder, and leaving it blank keeps that one. */
export function SecretInput({ preview, ...rest }: Props & { preview?: string }) {
  // Browsers fill the person's own password into a field that is not marked as new.
  return <Input type="password" autoComplete="new-password" mono placeholder={preview} {...rest} />;
}
