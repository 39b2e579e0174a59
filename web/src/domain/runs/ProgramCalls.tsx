import { Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { asText } from "@/api/json";
import { StatusBadge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { CallResult } from "./CallResult";
import { LiveCall } from "./LiveCall";
import styles from "./ProgramCalls.module.css";
import { callStatuses } from "./status";
import { type Call, isFinal, isOpen, type Transcript } from "./transcript";

/** With more calls than this, the list starts folded. */
const fewCalls = 5;

const waitingAtOnce = 10;

type Props = { runID: string; calls: Call[]; progress?: Transcript["progress"] };

/** The calls that one program has made. Those that wait for a person stand apart from the list, and are never folded. */
export function ProgramCalls({ runID, calls, progress }: Props) {
  const [choice, setChoice] = useState<Call["status"] | "all" | "none">();
  const shown = choice ?? (calls.length <= fewCalls ? "all" : "none");
  const listed = calls.filter((call) => !isOpen(call) && (shown === "all" || shown === call.status));
  const waiting = calls.filter(isOpen);
  const statuses = (Object.keys(callStatuses) as Call["status"][])
    .map((status) => ({ status, length: calls.filter((call) => call.status === status).length }))
    .filter(({ length }) => length > 0);
  return (
    <section aria-label="Calls of the program" className={styles.program}>
      <div className={styles.head}>
        <button
          type="button"
          className={styles.toggle}
          aria-expanded={shown !== "none"}
          onClick={() => setChoice(shown === "none" ? "all" : "none")}
        >
          <ChevronRight aria-hidden />
          {count(calls.length, "call")} from the program
        </button>
        <div className={styles.filters}>
          {statuses.map(({ status, length }) => (
            <button
              key={status}
              type="button"
              className={styles.filter}
              title="List only these"
              aria-pressed={shown === status}
              onClick={() => setChoice(shown === status ? "all" : status)}
            >
              <StatusBadge
                {...callStatuses[status]}
                label={`${length.toLocaleString("en")} ${callStatuses[status].label}`}
              />
            </button>
          ))}
        </div>
      </div>
      <FirstFew key={shown} calls={listed} step={50} className={styles.list}>
        {(call) => <CallLine runID={runID} call={call} progress={call.status === "running" ? progress : undefined} />}
      </FirstFew>
      <FirstFew calls={waiting} step={waitingAtOnce} className={styles.waiting}>
        {(call) => <LiveCall call={call} progress={progress} />}
      </FirstFew>
      {progress && waiting.length > waitingAtOnce && (
        <p className={styles.advice}>
          {count(waiting.length, "call")} wait. In the <Link to="/inbox">Inbox</Link> you can answer them together.
        </p>
      )}
    </section>
  );
}

type FirstFewProps = { calls: Call[]; step: number; className?: string; children: (call: Call) => ReactNode };

/** Draws the first calls of a list, and `step` more at each press of a button. */
function FirstFew({ calls, step, className, children }: FirstFewProps) {
  const [limit, setLimit] = useState(step);
  const rest = calls.length - limit;
  return (
    calls.length > 0 && (
      <ol className={className}>
        {calls.slice(0, limit).map((call) => (
          <li key={call.id}>{children(call)}</li>
        ))}
        {rest > 0 && (
          <li>
            <Button size="sm" variant="ghost" onClick={() => setLimit(limit + step)}>
              Show {rest > step && `${step} of `}
              {count(rest, "more call")}
            </Button>
          </li>
        )}
      </ol>
    )
  );
}

/** A call as one line, which opens to its arguments and its result. */
const CallLine = memo(function CallLine({ runID, call, progress }: Omit<Props, "calls"> & { call: Call }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={styles.line} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight aria-hidden />
        <code className="truncate">
          <strong>{call.name}</strong> {asText(call.arguments).slice(0, 200)}
        </code>
        <StatusBadge {...callStatuses[call.status]} />
      </button>
      {open && (
        <div className={styles.detail}>
          <LiveCall call={call} progress={progress} />
          {isFinal(call) && <CallResult runID={runID} call={call} />}
        </div>
      )}
    </>
  );
});
