import { useQueries, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import type { Version } from "@/domain/prompts/document";
import { useProject } from "@/session/access";
import { Divergences } from "./checks/Divergences";
import { Progress } from "./checks/Progress";
import { type Check, checksQuery, hasEnded, isUnderWay, startCheck, useResults } from "./checks/queries";
import { CheckBadge, CheckLink } from "./checks/status";
import { tally } from "./checks/words";
import { referenceTo, type Summary, suitesQuery } from "./queries";
import styles from "./Suites.module.css";

/** A suite, with its latest check of a version that still counts. */
type Standing = { suite: Summary; check?: Check; isPending: boolean; error: Error | null };

/** Tells how a prompt's suites stand on one of its versions. */
export function useStandings({ name: prompt, version }: Version) {
  const project = useProject();
  const { data: suites = [], error } = useQuery(suitesQuery(project, prompt));
  const lists = useQueries({
    queries: suites.map(({ name }) => checksQuery(project, { suite: name, prompt, version })),
  });
  const standings = suites.map((suite, i): Standing => {
    const { data, isPending = true, error = null } = lists[i] ?? {};
    const counts = (check: Check) => check.tools === "recorded" && check.suite_version === suite.version;
    return { suite, check: data?.find(counts), isPending, error };
  });
  return { standings, error, failing: standings.some(({ check }) => check && check.failed_cases > 0) };
}

type Props = { version: Version; standings: Standing[]; error: Error | null };

/** Stands before a label's move: what each suite found in the version, or the offer to find out. */
export function LabelChecks({ version, standings, error }: Props) {
  if (error) {
    return (
      <Notice tone="warning" title="The prompt's suites could not be loaded">
        {error.message}
      </Notice>
    );
  }
  return (
    standings.length > 0 && (
      <section aria-label="Suites" className={styles.stack}>
        <h3>Suites on version {version.version}</h3>
        <ul className={styles.cards}>
          {standings.map((standing) => (
            <SuiteStanding key={standing.suite.id} version={version} {...standing} />
          ))}
        </ul>
      </section>
    )
  );
}

function SuiteStanding({ version, suite, check, isPending, error }: Standing & { version: Version }) {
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
        <span className={styles.aside}>{check ? tally(check) : !isPending && !error && "Not checked"}</span>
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
