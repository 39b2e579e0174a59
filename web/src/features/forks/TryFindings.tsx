import { StatusBadge } from "@/components/Badge";
import { Divergences } from "@/domain/suites/checks/Divergences";
import type { Try } from "@/domain/suites/checks/queries";
import { caseStatuses } from "@/domain/suites/checks/status";
import styles from "./Forks.module.css";

type Props = { variant: string; own: Try; heading?: string };

/** What a check has held against a try, if anything. */
export function TryFindings({ variant, own: { status, divergences }, heading = variant }: Props) {
  return (
    divergences.length > 0 && (
      <section aria-label={`What the check found in ${variant}`} className={styles.tryFindings}>
        <div className={styles.line}>
          <strong className="truncate">{heading}</strong>
          <StatusBadge {...caseStatuses[status]} />
        </div>
        <Divergences divergences={divergences} />
      </section>
    )
  );
}
