import tones from "@/components/tones.module.css";
import styles from "../Suites.module.css";
import type { Check } from "./queries";

/** A check's tries: those of the failed cases, of the passed ones, of cases under way, and those to come. */
export function Progress({ check: { cases, repeat, judged_tries, passed_cases, failed_cases } }: { check: Check }) {
  const parts = [
    { tone: tones.danger, tries: failed_cases * repeat },
    { tone: tones.success, tries: passed_cases * repeat },
    { tone: tones.accent, tries: judged_tries - (failed_cases + passed_cases) * repeat },
    { tone: styles.pending, tries: cases * repeat - judged_tries },
  ];
  return (
    <div
      role="progressbar"
      aria-label="Tries judged"
      aria-valuenow={judged_tries}
      aria-valuemax={cases * repeat}
      className={styles.bar}
    >
      {parts.map(({ tone, tries }) => tries > 0 && <span key={tone} className={tone} style={{ flexGrow: tries }} />)}
    </div>
  );
}
