import type { ReactNode } from "react";
import styles from "./Runs.module.css";

/** A grid of named figures. One without a value is left out. */
export function Figures({ figures }: { figures: Record<string, ReactNode> }) {
  return (
    <dl className={styles.overview}>
      {Object.entries(figures)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
