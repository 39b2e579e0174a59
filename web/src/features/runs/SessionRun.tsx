import type { UseQueryResult } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ChevronsUpDown } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { StatusBadge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { count, dollars, facts } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { ClientCall } from "@/domain/runs/ClientCall";
import { tokens } from "@/domain/runs/format";
import { InputMessage } from "@/domain/runs/InputMessage";
import { whyEnded } from "@/domain/runs/RunEnding";
import { DemoBadge, runLook } from "@/domain/runs/status";
import { subjectOf } from "@/domain/runs/subject";
import { hasEnded, type Message, type RunSummary } from "@/domain/runs/transcript";
import { toldBy } from "./history";
import styles from "./Runs.module.css";

export type Run = Schemas["Run"];

type Props = {
  number: number;
  summary: RunSummary;
  query?: UseQueryResult<Run>;
  /** How many of its first messages are shown by earlier runs. */
  repeated?: number;
};

/** One run of a session, with only what it has added to the conversation. */
export function SessionRun({ number, summary, query, repeated = 0 }: Props) {
  const { name, version } = subjectOf(summary);
  const cost = !summary.toolset && summary.cost_usd !== null && dollars(summary.cost_usd);
  return (
    <section aria-label={`Run ${number}`} className={styles.sessionRun}>
      <header>
        <Link to="/runs/$id" params={{ id: summary.id }}>
          Run {number}
        </Link>
        <span className={styles.aside}>
          {facts(name, version, name !== summary.model && summary.model, tokens(summary.usage), cost)}
        </span>
        <DemoBadge model={summary.model} />
        <Time at={summary.created_at} />
        <StatusBadge {...runLook(summary)} />
      </header>
      {query && (
        <Loaded query={query}>
          {(run) =>
            run.toolset ? (
              <ClientCall runID={run.id} calls={run.tool_calls} />
            ) : (
              <NewMessages messages={toldBy(run).messages} repeated={repeated} />
            )
          }
        </Loaded>
      )}
      <Standing summary={summary} />
    </section>
  );
}

/** Of a long run, only so many of the last messages are shown at first. */
const messagesAtOnce = 30;

function NewMessages({ messages, repeated }: { messages: Message[]; repeated: number }) {
  const [unfolded, setUnfolded] = useState(0);
  const afterSystem = messages.findIndex(({ role }) => role !== "system");
  const folded = Math.max(0, Math.max(repeated, afterSystem, messages.length - messagesAtOnce) - unfolded);
  return (
    <>
      {folded > 0 && (
        <Button size="sm" variant="ghost" icon={ChevronsUpDown} onClick={() => setUnfolded(unfolded + messagesAtOnce)}>
          Show {folded > messagesAtOnce && `${messagesAtOnce} of `}
          {count(folded, "earlier message")}
        </Button>
      )}
      {messages.slice(folded).map((message, i) => {
        const key = `message ${folded + i}`;
        return <InputMessage key={key} message={message} formatted />;
      })}
    </>
  );
}

/** Says how a run stands, unless the conversation goes on from it as usual. */
function Standing({ summary }: { summary: RunSummary }) {
  if (summary.status === "waiting") {
    return <Notice tone="warning">A call waits for a person. Answer it on the run's page, or in the inbox.</Notice>;
  }
  const isUsual = summary.status === "completed" && ["answer", "tool_calls", "call"].includes(summary.stop_reason);
  return (
    hasEnded(summary) &&
    !isUsual && <Notice tone={summary.status === "failed" ? "danger" : "neutral"}>{whyEnded(summary)}</Notice>
  );
}
