import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ChevronsUpDown, CircleCheck } from "lucide-react";
import { useState } from "react";
import { sentence } from "@/api/problem";
import { StatusBadge } from "@/components/Badge";
import { Button, buttonClass } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import paged from "@/components/paged/PagedList.module.css";
import { Empty, Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { TaskLink } from "@/domain/pipelines/TaskLink";
import { CallCard } from "@/domain/runs/CallCard";
import { callFacts } from "@/domain/runs/format";
import { InputMessage } from "@/domain/runs/InputMessage";
import { LoginWait } from "@/domain/runs/LoginWait";
import { callStatuses } from "@/domain/runs/status";
import { useAccess, useProject } from "@/session/access";
import { CallActions } from "./CallActions";
import { CallSource } from "./CallSource";
import { type Detail, detailQuery, hasEnded } from "./queries";
import { RequestPreview } from "./RequestPreview";

/** One open call: why it waits, what it would send, and what led to it. */
export function CallPanel({ id, onAnswered }: { id: string; onAnswered: () => void }) {
  const query = useQuery(detailQuery(useProject(), id));
  const ended = hasEnded(query.error) && (
    <Empty icon={CircleCheck} title="It no longer waits">
      {query.error?.message}
    </Empty>
  );
  if (ended && !query.data) {
    return ended;
  }
  return (
    <>
      {ended}
      {/* It stays mounted, so that an answer from elsewhere does not close a dialog in which one is being typed. */}
      <div hidden={Boolean(ended)}>
        <Loaded query={query}>{(open) => <CallDetail open={open} onAnswered={onAnswered} />}</Loaded>
      </div>
    </>
  );
}

function CallDetail({ open, onAnswered }: { open: Detail; onAnswered: () => void }) {
  const { canEdit } = useAccess();
  const source = open.toolset ? "From an MCP client" : "Conversation";
  return (
    <div className={paged.detail}>
      <div className={paged.stack}>
        <CallCard
          call={open.call}
          badge={<StatusBadge {...callStatuses[open.call.status]} />}
          facts={callFacts(open.call)}
        />
        <Why open={open} />
        {canEdit && <CallActions open={open} onAnswered={onAnswered} />}
      </div>
      {open.call.status !== "needs_response" && (
        <section aria-label="Request" className={paged.stack}>
          <h3>Request</h3>
          <RequestPreview of={open} />
        </section>
      )}
      <Program open={open} />
      <section aria-label={source} className={paged.stack}>
        <h3>{source}</h3>
        <div className={paged.line}>
          <CallSource of={open} /> · <Time at={open.opened_at} />
          <Link to="/runs/$id" params={{ id: open.run_id }} className={buttonClass({ size: "sm" })}>
            Open the run
          </Link>
          <TaskLink of={open} size="sm" />
        </div>
        <LastMessages messages={open.messages} />
      </section>
    </div>
  );
}

/** The program that made a call, if one did. */
function Program({ open: { call, messages } }: { open: Detail }) {
  const calls = messages.findLast(({ role }) => role === "assistant")?.tool_calls;
  const program = calls?.find(({ id }) => id === call.parent_id);
  return (
    program && (
      <section aria-label="Program" className={paged.stack}>
        <h3>Program</h3>
        <p className="muted">This program made the call, and goes on from your answer.</p>
        <CallCard call={program} />
      </section>
    )
  );
}

const messagesAtOnce = 20;

function LastMessages({ messages }: Pick<Detail, "messages">) {
  const [limit, setLimit] = useState(messagesAtOnce);
  const folded = Math.max(0, messages.length - limit);
  return (
    <>
      {folded > 0 && (
        <Button size="sm" variant="ghost" icon={ChevronsUpDown} onClick={() => setLimit(limit + messagesAtOnce)}>
          Show {folded > messagesAtOnce && `${messagesAtOnce} of `}
          {count(folded, "earlier message")}
        </Button>
      )}
      {messages.slice(folded).map((message, i) => {
        const key = `message ${folded + i}`;
        return <InputMessage key={key} message={message} />;
      })}
    </>
  );
}

function Why({ open: { call, run_status } }: { open: Detail }) {
  return (
    <>
      {call.status === "outcome_unknown" && (
        <Notice tone="warning" title="It may or may not have taken effect">
          {sentence(call.error)}. Look for it at the tool's own service, where its Idempotency-Key is the call's id.{" "}
          {run_status === "cancelled"
            ? "The run is cancelled, and sends nothing more: respond with what you found, or deny it to close it."
            : "If it is there, respond with its result. If not, try again."}
        </Notice>
      )}
      {call.status === "needs_login" && <LoginWait call={call} />}
      {run_status === "failed" && <Notice>The run has failed. It goes on from your answer when it is retried.</Notice>}
    </>
  );
}
