import clsx from "clsx";
import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";
import type { Option } from "./Select";
import styles from "./Tabs.module.css";

type Props<Value extends string> = {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onValue: (value: Value) => void;
  className?: string;
  /** The panel of the chosen tab. */
  children: ReactNode;
};

/** Tabs whose owner holds the choice, and renders the chosen panel only. */
export function Tabs<Value extends string>({ label, value, options, onValue, className, children }: Props<Value>) {
  return (
    <Radix.Root
      className={clsx(styles.tabs, className)}
      value={value}
      onValueChange={(chosen) => onValue(chosen as Value)}
    >
      <Radix.List aria-label={label} className={styles.list}>
        {options.map((option) => (
          <Radix.Trigger key={option.value} value={option.value} disabled={option.disabled}>
            {option.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} tabIndex={-1} className={styles.panel}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** Tabs that are links, each to a URL of its own. */
export function LinkTabs({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav aria-label={label} className={styles.list}>
      {children}
    </nav>
  );
}
