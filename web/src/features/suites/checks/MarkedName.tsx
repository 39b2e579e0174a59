import clsx from "clsx";
import tones from "@/components/tones.module.css";
import type { Variant } from "@/domain/suites/checks/queries";
import styles from "./Check.module.css";

const verdictTones = { better: tones.success, worse: tones.danger, unclear: tones.accent };

/** Returns the class that gives a variant the colour of its verdict. */
export function toneOf({ against_baseline }: Variant) {
  return against_baseline ? verdictTones[against_baseline.verdict] : tones.neutral;
}

/** Returns what stands for the n-th variant, from 0, where its name has no room. */
export function letterOf(index: number): string {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

/** A variant's name, after the marker that it has in the plot. */
export function MarkedName({ variant, among }: { variant: Variant; among: Variant[] }) {
  return (
    <span className={styles.markedName} title={variant.name}>
      <span aria-hidden className={clsx(styles.marker, toneOf(variant))}>
        {letterOf(among.indexOf(variant))}
      </span>
      <span className="truncate">{variant.name}</span>
    </span>
  );
}
