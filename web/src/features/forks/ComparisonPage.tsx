import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { ArrowDown } from "lucide-react";
import { useEffect } from "react";
import { asText, indentJSON, tryJSON } from "@/api/json";
import { sentence } from "@/api/problem";
import { Badge, StatusBadge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Diff } from "@/components/code/Diff";
import { Disclosure } from "@/components/Disclosure";
import { count, facts } from "@/components/format";
import { Notice } from "@/components/Notice";
import { PageBody, PageHeader } from "@/components/Page";
import { type Option, Select } from "@/components/Select";
import { Loaded, Loading } from "@/components/States";
import { DocumentDiff } from "@/domain/documents/DocumentDiff";
import { Conversation } from "@/domain/runs/Conversation";
import { ForkLink } from "@/domain/runs/ForkLink";
import { type Folding, useFolding } from "@/domain/runs/folding";
import { costOf } from "@/domain/runs/format";
import { originQuery } from "@/domain/runs/queries";
import { runStatuses } from "@/domain/runs/status";
import { totals } from "@/domain/runs/totals";
import type { RunSummary, Transcript } from "@/domain/runs/transcript";
import { useRun } from "@/domain/runs/useRun";
import type { Try } from "@/domain/suites/checks/queries";
import { caseStatuses } from "@/domain/suites/checks/status";
import { useProject } from "@/session/access";
import { CheckParent } from "./CheckParent";
import { type Comparison, type Difference, useComparison, verdict } from "./comparison";
import styles from "./Forks.module.css";
import { NextCase } from "./NextCase";
import { RunError } from "./RunError";
import { TryFindings } from "./TryFindings";
import { type CheckedCase, tryOf, useCheckedCase } from "./useCheckedCase";

type Side = { transcript: Transcript; summary: RunSummary };

const from = "/shell/runs/$id/compare/$other";

/** Two runs turn by turn, with their first difference marked. If they are tries of a case, it says what the check found. */
export function ComparisonPage() {
  const { id, other } = useParams({ from });
  const { found: checked, isLoading } = useCheckedCase(useSearch({ from }));
  const runs = [useRun(id), useRun(other)];
  const [left, right] = runs.map(({ transcript }) => transcript.summary && { transcript, summary: transcript.summary });
  const error = runs.find(({ error }) => error)?.error;
  const parent = checked ? (
    <CheckParent of={checked} />
  ) : (
    <Link to="/runs" activeOptions={{ exact: true }}>
      Runs
    </Link>
  );
  const findings = [...new Set([id, other])].map((runID) => {
    const tried = checked && tryOf(checked, runID);
    return tried && <TryFindings key={runID} {...tried} />;
  });
  return (
    <>
      <PageHeader title={checked?.result.name ?? "Comparison"} parent={parent}>
        {checked && <NextCase after={checked} />}
      </PageHeader>
      <PageBody wide key={`${id} ${other}`}>
        {findings}
        {error && <RunError error={error} isTry={checked !== undefined} />}
        {!error &&
          (left && right && !isLoading ? <Compared left={left} right={right} checked={checked} /> : <Loading />)}
      </PageBody>
    </>
  );
}

function Compared({ left, right, checked }: { left: Side; right: Side; checked?: CheckedCase }) {
  const comparison = useComparison(left.summary, right.summary);
  const turn = comparison.data?.first_difference?.turn;
  const folding = useFolding([left, right].map(countReplies), turn);
  const rows = 2 + folding.rows.length; // one each for the heading and the prompt
  const isFork = right.summary.forked_from === left.summary.id;
  const opensAt = checked && turn;
  useEffect(() => {
    if (opensAt) {
      markedTurn()?.scrollIntoView({ block: "nearest" });
    }
  }, [opensAt]);
  const shared = { folding, turn, checked };
  return (
    <>
      <Loaded query={comparison}>{(loaded) => <Findings {...loaded} />}</Loaded>
      <div className={styles.pair} style={{ gridTemplateRows: `repeat(${rows}, auto)` }}>
        <Column {...left} {...shared} param="id" name={isFork ? "Original" : "Left"} />
        <Column {...right} {...shared} param="other" name={isFork ? "Fork" : "Right"} />
      </div>
    </>
  );
}

function markedTurn() {
  return document.querySelector<HTMLElement>("[data-marked]");
}

/** Two runs may summarise at different points, so a comparison counts only their other turns. */
function countReplies({ transcript }: Side): number {
  const { turns, summaries } = totals(transcript.entries);
  return turns - summaries.length;
}

function Findings(comparison: Comparison) {
  const { changed, first_difference: difference, left, right } = comparison;
  const showButton = (
    <Button size="sm" icon={ArrowDown} onClick={() => markedTurn()?.focus()}>
      Show
    </Button>
  );
  return (
    <div className={styles.findings}>
      <Notice tone={difference ? "accent" : "success"} action={difference && showButton}>
        {verdict(comparison)}
      </Notice>
      {difference && difference.kind !== "turn" && <DifferenceDiff difference={difference} />}
      {changed.length > 0 && (
        <Disclosure summary={`Changed: ${changed.join(", ")}`}>
          <OriginDiff left={left} right={right} />
        </Disclosure>
      )}
    </div>
  );
}

/** What can differ though both texts that a comparison holds are the same. */
const unseenDifferences: Partial<Record<Difference["kind"], string>> = {
  result: "The results begin alike. They differ further on, or in an image or a file.",
  message: "The text is the same. The difference is in what is attached.",
};

function DifferenceDiff({ difference }: { difference: Difference }) {
  const before = textOf(difference, "left");
  const after = textOf(difference, "right");
  const unseen = before === after && unseenDifferences[difference.kind];
  return unseen ? <p className="muted">{unseen}</p> : <Diff before={before} after={after} />;
}

function textOf(difference: Difference, side: "left" | "right"): string {
  const { call, text = "" } = difference[side];
  if (!call) {
    return `${text}\n`;
  }
  if (difference.kind === "call") {
    return `${call.name} ${asText(call.arguments, 2)}\n`;
  }
  const result = call.status === "ok" ? call.result : facts(call.status, call.error);
  return `${tryJSON(result) === undefined ? result : indentJSON(result)}\n`;
}

function OriginDiff({ left, right }: { left: RunSummary; right: RunSummary }) {
  const project = useProject();
  const before = useQuery(originQuery(project, left.id));
  const after = useQuery(originQuery(project, right.id));
  return (
    <Loaded query={before}>
      {(before) => <Loaded query={after}>{(after) => <DocumentDiff before={before} after={after} />}</Loaded>}
    </Loaded>
  );
}

type ColumnProps = Side & {
  name: string;
  /** The parameter of the URL that has its run. */
  param: "id" | "other";
  turn?: number;
  folding: Folding;
  checked?: CheckedCase;
};

function Column({ name, param, turn, checked, ...run }: ColumnProps) {
  const { summary, transcript } = run;
  const tried = checked && tryOf(checked, summary.id);
  const why = tried?.own.divergences[0]?.message; // the page may open with its findings out of sight
  const navigate = useNavigate({ from: "/runs/$id/compare/$other" });
  const showRun = (id: string) =>
    navigate({ params: (last) => ({ ...last, [param]: id }), search: true, replace: true });
  return (
    <section aria-label={name} className={styles.column}>
      <div className={styles.columnHead}>
        <div className={styles.line}>
          <h2 className="truncate">
            <Link to="/runs/$id" params={{ id: summary.id }} activeOptions={{ exact: true }}>
              {tried?.variant ?? name}
            </Link>
          </h2>
          <StatusBadge {...(tried ? caseStatuses[tried.own.status] : runStatuses[summary.status])} />
          {!tried && summary.tools === "recorded" && <Badge>Recorded tools</Badge>}
          {tried && tried.tries.length > 1 && (
            <Select aria-label="Try" value={summary.id} options={tried.tries.map(tryOption)} onValue={showRun} />
          )}
          <ForkLink runID={summary.id} size="sm" search={tried && checked.search} />
        </div>
        <p className={styles.aside}>
          {facts(summary.model, count(totals(transcript.entries).rounds, "round"), costOf(transcript.entries))}
        </p>
        {why && (
          <p className={`truncate ${styles.aside}`} title={why}>
            {sentence(why)}
          </p>
        )}
      </div>
      <Conversation {...run} className={styles.aligned} comparing differsAt={turn} />
    </section>
  );
}

function tryOption({ number, status, run_id }: Try): Option<string> {
  return { value: run_id || String(number), label: `Try ${number}: ${status}`, disabled: !run_id };
}
