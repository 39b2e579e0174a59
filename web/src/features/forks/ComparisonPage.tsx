import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { ArrowDown } from "lucide-react";
import { asText, indentJSON, tryJSON } from "@/api/json";
import { Badge, StatusBadge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Diff } from "@/components/code/Diff";
import { Disclosure } from "@/components/Disclosure";
import { count, facts } from "@/components/format";
import { Notice } from "@/components/Notice";
import { PageBody, PageHeader } from "@/components/Page";
import { ErrorState, Loaded, Loading } from "@/components/States";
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
import { useProject } from "@/session/access";
import { type Comparison, type Difference, useComparison, verdict } from "./comparison";
import styles from "./Forks.module.css";

type Side = { transcript: Transcript; summary: RunSummary };

/** Two runs turn by turn, with their first difference marked. */
export function ComparisonPage() {
  const { id, other } = useParams({ from: "/shell/runs/$id/compare/$other" });
  const runs = [useRun(id), useRun(other)];
  const [left, right] = runs.map(({ transcript }) => transcript.summary && { transcript, summary: transcript.summary });
  const error = runs.find(({ error }) => error)?.error;
  const parent = (
    <Link to="/runs" activeOptions={{ exact: true }}>
      Runs
    </Link>
  );
  return (
    <>
      <PageHeader title="Comparison" parent={parent} />
      {error && <ErrorState error={error} />}
      {!error && (left && right ? <Compared key={`${id} ${other}`} left={left} right={right} /> : <Loading />)}
    </>
  );
}

function Compared({ left, right }: { left: Side; right: Side }) {
  const comparison = useComparison(left.summary, right.summary);
  const turn = comparison.data?.first_difference?.turn;
  const folding = useFolding([left, right].map(countReplies), turn);
  const rows = 2 + folding.rows.length; // one each for the heading and the prompt
  const isFork = right.summary.forked_from === left.summary.id;
  return (
    <PageBody wide>
      <Loaded query={comparison}>{(loaded) => <Findings {...loaded} />}</Loaded>
      <div className={styles.pair} style={{ gridTemplateRows: `repeat(${rows}, auto)` }}>
        <Column {...left} name={isFork ? "Original" : "Left"} folding={folding} turn={turn} />
        <Column {...right} name={isFork ? "Fork" : "Right"} folding={folding} turn={turn} />
      </div>
    </PageBody>
  );
}

/** Two runs may summarise at different points, so a comparison counts only their other turns. */
function countReplies({ transcript }: Side): number {
  const { turns, summaries } = totals(transcript.entries);
  return turns - summaries.length;
}

function Findings(comparison: Comparison) {
  const { changed, first_difference: difference, left, right } = comparison;
  const showButton = (
    <Button size="sm" icon={ArrowDown} onClick={() => document.querySelector<HTMLElement>("[data-marked]")?.focus()}>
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

function Column({ name, turn, ...run }: Side & { name: string; turn?: number; folding: Folding }) {
  const { summary, transcript } = run;
  return (
    <section aria-label={name} className={styles.column}>
      <div className={styles.columnHead}>
        <div className={styles.line}>
          <h2>
            <Link to="/runs/$id" params={{ id: summary.id }} activeOptions={{ exact: true }}>
              {name}
            </Link>
          </h2>
          <StatusBadge {...runStatuses[summary.status]} />
          {summary.tools === "recorded" && <Badge>Recorded tools</Badge>}
          <ForkLink runID={summary.id} size="sm" />
        </div>
        <p className={styles.aside}>
          {facts(summary.model, count(totals(transcript.entries).rounds, "round"), costOf(transcript.entries))}
        </p>
      </div>
      <Conversation {...run} className={styles.aligned} comparing differsAt={turn} />
    </section>
  );
}
