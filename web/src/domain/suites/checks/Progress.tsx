import tones from "@/components/tones.module.css";
import styles from "../Suites.module.css";
import type { Check } from "./queries";

/** The tries of all a check's variants, by how their cases have ended. Then those of cases under way, and to come. */
export function Progress({ check: { cases, repeat, judged_tries, variants } }: { check: Check }) {
  const triesOf = (field: "failed_cases" | "error_cases" | "passed_cases") =>
    variants.reduce((sum, variant) => sum + variant[field] * repeat, 0);
  const [failed, errors, passed] = [triesOf("failed_cases"), triesOf("error_cases"), triesOf("passed_cases")];
  const all = cases * variants.length * repeat;
  const parts = [
    { tone: tones.danger, tries: failed },
    { tone: tones.warning, tries: errors },
    { tone: tones.success, tries: passed },
    { tone: tones.accent, tries: judged_tries - failed - errors - passed },
    { tone: styles.pending, tries: all - judged_tries },
  ];
  return (
    <div
      role="progressbar"
      aria-label="Tries judged"
      aria-valuenow={judged_tries}
      aria-valuemax={all}
      className={styles.bar}
    >
      {parts.map(({ tone, tries }) => tries > 0 && <span key={tone} className={tone} style={{ flexGrow: tries }} />)}
    </div>
  );
}
