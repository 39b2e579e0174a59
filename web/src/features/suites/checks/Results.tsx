import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Segmented } from "@/components/Segmented";
import { Loaded } from "@/components/States";
import { Divergences } from "@/domain/suites/checks/Divergences";
import { describePassRate } from "@/domain/suites/checks/format";
import { type Check, type Result, type Try, useResults } from "@/domain/suites/checks/queries";
import { CheckBadge } from "@/domain/suites/checks/status";
import styles from "@/domain/suites/Suites.module.css";
import { groupTries } from "./tries";

const views = [
  { value: "failed", label: "Failed" },
  { value: "all", label: "All" },
] as const;

/** A check's cases: at first only the failed ones, if there are any. */
export function Results({ check }: { check: Check }) {
  const [view, setView] = useState<"failed" | "all">("failed");
  const hasFailures = check.failed_cases > 0;
  const query = useResults(check, { failed: hasFailures && view === "failed", limit: 50 });
  return (
    <Section
      title="Cases"
      actions={hasFailures && <Segmented label="Show" options={views} value={view} onValue={setView} />}
    >
      <Loaded query={query}>
        {({ pages }) => {
          const results = pages.flatMap(({ items }) => items);
          return results.length > 0 ? (
            <ul className={styles.cards}>
              {results.map((result) => (
                <CaseResult key={result.position} result={result} />
              ))}
            </ul>
          ) : (
            <p className="muted">No case has been judged.</p>
          );
        }}
      </Loaded>
      <ShowMore pages={query} className={styles.more}>
        Show more cases
      </ShowMore>
    </Section>
  );
}

function CaseResult({ result: { name, passed, passed_tries, tries } }: { result: Result }) {
  const [open, setOpen] = useState(!passed);
  return (
    <li>
      <button type="button" className={styles.head} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight aria-hidden />
        <strong className="truncate">{name}</strong>
        {tries.length > 1 && <span className={styles.aside}>{describePassRate(passed_tries, tries.length)}</span>}
        <CheckBadge check={{ status: passed ? "passed" : "failed" }} />
      </button>
      {open &&
        groupTries(tries).map((alike) => (
          <div key={alike[0].number} className={styles.tries}>
            <Divergences divergences={alike[0].divergences} />
            <p className={styles.runs}>
              {alike[0].passed && <span>As expected.</span>}
              {alike.map((one) => (
                <RunLink key={one.number} of={one} isOnly={tries.length === 1} />
              ))}
            </p>
          </div>
        ))}
    </li>
  );
}

function RunLink({ of: { run_id: id, number }, isOnly }: { of: Try; isOnly: boolean }) {
  if (!id) {
    return <span>Try {number} has no run.</span>;
  }
  return (
    <Link to="/runs/$id" params={{ id }}>
      {isOnly ? "Open the run" : `Try ${number}`}
    </Link>
  );
}
