import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Badge, StatusBadge } from "@/components/Badge";
import { facts } from "@/components/format";
import { Divergences } from "@/domain/suites/checks/Divergences";
import { describeTries } from "@/domain/suites/checks/format";
import type { Check, Result, Try, Variant } from "@/domain/suites/checks/queries";
import { caseStatuses } from "@/domain/suites/checks/status";
import { groupTries } from "@/domain/suites/checks/tries";
import { CaseLinks } from "./CaseLinks";
import styles from "./Check.module.css";
import { TryRuns } from "./TryRuns";
import { views } from "./views";

type Props = { check: Check; variant: Variant; result: Result };

/** One case of a list, which opens to show its tries. It starts open unless it has passed. */
export function CaseResult(props: Props) {
  const { name, tags = [], status, change, tries } = props.result;
  const [open, setOpen] = useState(status !== "passed");
  return (
    <li>
      <button type="button" className={styles.caseHead} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight aria-hidden />
        <strong className="truncate">{name}</strong>
        <span className={`truncate ${styles.aside}`}>
          {facts(tries.length > 1 && describeTries(props.result), tags.join(", "))}
        </span>
        {change && <Badge>{views[change].label}</Badge>}
        <StatusBadge {...caseStatuses[status]} />
      </button>
      {open && (
        <div className={styles.tries}>
          {groupTries(tries).map((alike) => (
            <Tries key={alike[0].number} alike={alike} isOnly={tries.length === 1} />
          ))}
          <CaseLinks {...props} />
        </div>
      )}
    </li>
  );
}

function Tries({ alike, isOnly }: { alike: [Try, ...Try[]]; isOnly: boolean }) {
  const { status, divergences } = alike[0];
  // Tries with scores or side runs take a line each. Others share one.
  const hasDetails = alike.some(({ scores, side_runs }) => scores?.length || side_runs?.length);
  return (
    <div className={styles.alike} data-status={status}>
      {status === "passed" && <p className={styles.aside}>As expected.</p>}
      {status === "error" && (
        <p className={styles.aside}>An error, which says nothing of the prompt and is in no rate:</p>
      )}
      <Divergences divergences={divergences} />
      <div className={hasDetails ? styles.detailedRuns : styles.runs}>
        {alike.map((one) => (
          <TryRuns key={one.number} of={one} isOnly={isOnly} />
        ))}
      </div>
    </div>
  );
}
