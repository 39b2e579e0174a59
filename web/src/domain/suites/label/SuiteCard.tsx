import { Play } from "lucide-react";
import { useChange } from "@/api/useChange";
import { StatusBadge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import type { PromptVersion } from "@/domain/prompts/document";
import { useProject } from "@/session/access";
import { Divergences } from "../checks/Divergences";
import { formatDifference, formatDifferenceInterval } from "../checks/figures";
import { describeResult } from "../checks/format";
import { Progress } from "../checks/Progress";
import { type Comparison, hasEnded, isUnderWay, startCheck, useResults } from "../checks/queries";
import { CheckBadge, CheckLink, caseStatuses, VerdictBadge } from "../checks/status";
import { hasLiveMocks, LiveNotice } from "../LiveNotice";
import { exactReference, referenceTo } from "../queries";
import styles from "../Suites.module.css";
import { type Evidence, isAgainstBaseline } from "./evidence";
import type { SuiteStatus } from "./useSuiteStatuses";

type Props = SuiteStatus & { version: PromptVersion; holder?: PromptVersion };

/** A version as a check's variant. With no model, it runs on the suite's, if that names one. */
function variantOf({ id, version }: PromptVersion, model?: string) {
  return { name: `v${version}`, prompt: `${id}@${version}`, model };
}

/** Has a check's page open at a variant. It opens at the baseline by itself. */
function searchOf({ check, variant }: Evidence) {
  return check.variants[0] === variant ? {} : { variant: variant.name, compared: variant.name };
}

/** What one suite has found in a version, with the buttons that run it. */
export function SuiteCard({ version, holder, suite, latest, pair, comparison, hasOlder, isPending, error }: Props) {
  const project = useProject();
  const ownModel = version.document.model;
  // The variants are always named, since the suite's own may test other prompts.
  const start = useChange(["suite-checks"], (model?: string) =>
    startCheck(project, {
      suite: exactReference(suite),
      variants: holder
        ? [variantOf(holder, holder.document.model), variantOf(version, ownModel)]
        : [variantOf(version, model)],
    }),
  );
  const fault = start.error ?? error;
  const canStart = !isPending && !(latest && isUnderWay(latest.check));
  const [first, again] = holder ? [`Compare with version ${holder.version}`, "Compare again"] : ["Run", "Run again"];
  const hasOwnLosses = pair !== undefined && isAgainstBaseline(pair) && (comparison?.lost ?? 0) > 0;
  const hasErrors = [pair?.ours, pair?.theirs].some((side) => side?.variant.error_cases);
  const notChecked = !isPending && !error && (hasOlder ? "No recent check" : "Not checked");
  return (
    <li>
      <div className={styles.head}>
        <strong className="truncate">{referenceTo(suite)}</strong>
        {latest && <OwnBadge {...latest} />}
        <span className={styles.aside}>
          {latest ? describeResult({ cases: latest.check.cases, variants: [latest.variant] }) : notChecked}
        </span>
        {canStart && (
          <Button
            size="sm"
            icon={Play}
            variant={hasLiveMocks(suite) ? "danger" : undefined}
            busy={start.isPending}
            onClick={() => start.mutate(undefined)}
          >
            {(holder ? pair : latest) ? again : first}
          </Button>
        )}
      </div>
      {canStart && <LiveNotice suite={suite} />}
      {latest && !hasEnded(latest.check) && <Progress check={latest.check} />}
      {holder && comparison && <Verdict comparison={comparison} against={holder.version} cases={suite.cases} />}
      {comparison && (hasErrors || comparison.depends_on_errors) && (
        <Notice tone="warning">
          Cases with an error are left out, and the others may not be typical. Retry them before you trust this.
        </Notice>
      )}
      {latest && latest.variant.failed_cases > 0 && (
        <FirstFailure key={latest.check.id} {...latest} onlyLost={hasOwnLosses} />
      )}
      {latest && latest.variant.model !== ownModel && (
        <Notice
          tone="warning"
          action={
            canStart &&
            !holder && (
              <Button size="sm" busy={start.isPending} onClick={() => start.mutate(ownModel)}>
                Run on this version's
              </Button>
            )
          }
        >
          It ran on {latest.variant.model}. This version's model is {ownModel}.
        </Notice>
      )}
      {latest && (
        <p className={styles.links}>
          <CheckLink check={latest.check} search={searchOf(latest)} target="_blank">
            Open the check
          </CheckLink>
          {pair && pair.theirs.check !== latest.check && (
            <CheckLink check={pair.theirs.check} search={searchOf(pair.theirs)} target="_blank">
              Open that of version {holder?.version}
            </CheckLink>
          )}
        </p>
      )}
      {fault && <Notice tone="danger">{fault.message}</Notice>}
    </li>
  );
}

/** A check's own verdict may be due to another of its variants, so that of an ended one is worked out here. */
function OwnBadge({ check, variant }: Evidence) {
  if (check.status !== "passed" && check.status !== "failed") {
    return <CheckBadge check={check} />;
  }
  if (variant.failed_cases > 0) {
    return <StatusBadge {...caseStatuses.failed} />;
  }
  return <StatusBadge {...caseStatuses[variant.error_cases > 0 ? "error" : "passed"]} />;
}

const standings = { better: "Better than", worse: "Worse than", unclear: "Not clearly better or worse than" };

function Verdict({ comparison, against, cases }: { comparison: Comparison; against: number; cases: number }) {
  const { verdict, difference, interval, gained, lost, more_cases, settles_difference } = comparison;
  if (comparison.cases === 0) {
    return <p>No case has a result for both this version and version {against}.</p>;
  }
  const some = comparison.cases < cases ? `${comparison.cases.toLocaleString("en")} of ` : "";
  return (
    <div className={styles.verdict}>
      <VerdictBadge verdict={verdict} />
      <div>
        <p>
          {standings[verdict]} version {against}: {formatDifference(difference)} (95% interval{" "}
          {formatDifferenceInterval(interval)}).
        </p>
        <p className={styles.aside}>
          On {some}
          {count(cases, "case")}, it gains {gained.toLocaleString("en")} and loses {lost.toLocaleString("en")}.
          {more_cases
            ? ` About ${count(more_cases, "more case")} would settle a difference of ${formatDifference(settles_difference).replace("+", "")}.`
            : ""}
        </p>
      </div>
    </div>
  );
}

/** With `onlyLost`, it passes over the cases that the check's baseline has done no better on. */
function FirstFailure({ check, variant, onlyLost }: Evidence & { onlyLost: boolean }) {
  const which = onlyLost ? ({ change: "lost" } as const) : ({ status: "failed" } as const);
  const [result] = useResults(check, { variant: variant.name, ...which, limit: 1 }, 1).data?.pages[0]?.items ?? [];
  const failed = result?.tries.find(({ status }) => status === "failed");
  return (
    failed && (
      <div className={styles.stack}>
        <p className="truncate">In the case “{result?.name}”:</p>
        <Divergences divergences={failed.divergences.slice(0, 1)} />
      </div>
    )
  );
}
