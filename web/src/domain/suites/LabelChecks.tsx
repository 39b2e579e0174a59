import { useQueries, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import type { PromptVersion } from "@/domain/prompts/document";
import { useProject } from "@/session/access";
import { Divergences } from "./checks/Divergences";
import { describeResult } from "./checks/format";
import { Progress } from "./checks/Progress";
import { type Check, checksQuery, hasEnded, isUnderWay, startCheck, useResults } from "./checks/queries";
import { CheckBadge, CheckLink } from "./checks/status";
import { referenceTo, type SuiteSummary, suitesQuery } from "./queries";
import styles from "./Suites.module.css";

/** A suite, with the latest check of its current version that ran on recorded tools. */
type SuiteStatus = { suite: SuiteSummary; check?: Check; isPending: boolean; error: Error | null };

/** Returns each of a prompt's suites with its latest check of one version, and whether any of those has failed. */
export function useSuiteStatuses({ name: prompt, version }: PromptVersion) {
  const project = useProject();
  const { data: suites = [], error } = useQuery(suitesQuery(project, prompt));
  const lists = useQueries({
    queries: suites.map(({ name }) => checksQuery(project, { suite: name, prompt, version })),
  });
  const statuses = suites.map((suite, i): SuiteStatus => {
    const { data, isPending = true, error = null } = lists[i] ?? {};
    const counts = (check: Check) => check.tools === "recorded" && check.suite_version === suite.version;
    return { suite, check: data?.find(counts), isPending, error };
  });
  return { statuses, error, failing: statuses.some(({ check }) => check && check.failed_cases > 0) };
}

type Props = { version: PromptVersion; statuses: SuiteStatus[]; error: Error | null };

/** Shows, before a label is moved to a version, what each suite found in it. It offers to run those that have not. */
export function LabelChecks({ version, statuses, error }: Props) {
  if (error) {
    return (
      <Notice tone="warning" title="The prompt's suites could not be loaded">
        {error.message}
      </Notice>
    );
  }
  return (
    statuses.length > 0 && (
      <section aria-label="Suites" className={styles.stack}>
        <h3>Suites on version {version.version}</h3>
        <ul className={styles.cards}>
          {statuses.map((status) => (
            <SuiteCard key={status.suite.id} version={version} {...status} />
          ))}
        </ul>
      </section>
    )
  );
}

function SuiteCard({ version, suite, check, isPending, error }: SuiteStatus & { version: PromptVersion }) {
  const project = useProject();
  const start = useChange(["suite-checks"], (model?: string) =>
    startCheck(project, {
      suite: `${suite.name}@${suite.version}`,
      prompt: `${version.name}@${version.version}`,
      model,
    }),
  );
  const fault = start.error ?? error;
  return (
    <li>
      <div className={styles.head}>
        <strong className="truncate">{referenceTo(suite)}</strong>
        {check && <CheckBadge check={check} />}
        <span className={styles.aside}>{check ? describeResult(check) : !isPending && !error && "Not checked"}</span>
        {!isPending && !(check && isUnderWay(check)) && (
          <Button size="sm" icon={Play} busy={start.isPending} onClick={() => start.mutate(undefined)}>
            {check ? "Run again" : "Run"}
          </Button>
        )}
      </div>
      {check && !hasEnded(check) && <Progress check={check} />}
      {check && check.failed_cases > 0 && <FirstFailure key={check.id} check={check} />}
      {check && check.model !== version.document.model && (
        <Notice
          tone="warning"
          action={
            !isUnderWay(check) && (
              <Button size="sm" busy={start.isPending} onClick={() => start.mutate(version.document.model)}>
                Run on this version's
              </Button>
            )
          }
        >
          It ran on {check.model}. This version's model is {version.document.model}.
        </Notice>
      )}
      {check && (
        <p className={styles.aside}>
          <CheckLink check={check} target="_blank">
            Open the check
          </CheckLink>
        </p>
      )}
      {fault && <Notice tone="danger">{fault.message}</Notice>}
    </li>
  );
}

function FirstFailure({ check }: { check: Check }) {
  const [result] = useResults(check, { failed: true, limit: 1 }).data?.pages[0]?.items ?? [];
  const failed = result?.tries.find(({ passed }) => !passed);
  return (
    failed && (
      <div className={styles.stack}>
        <p className="truncate">In the case “{result?.name}”:</p>
        <Divergences divergences={failed.divergences.slice(0, 1)} />
      </div>
    )
  );
}
