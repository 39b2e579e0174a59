import type { ReactNode } from "react";
import { sentence } from "@/api/problem";
import { StatusBadge } from "@/components/Badge";
import { CallAnswer } from "./CallAnswer";
import { CallCard } from "./CallCard";
import styles from "./Conversation.module.css";
import { callFacts } from "./format";
import { LoginWait } from "./LoginWait";
import { callLook } from "./status";
import { type Call, isFinal, isOpen, type Transcript } from "./transcript";

type Props = {
  call: Call;
  /** Whether its run is a served one. */
  served?: boolean;
  /** Given only while the call can change. */
  progress?: Transcript["progress"];
  children?: ReactNode;
};

/** A call of a run, with its progress, and with the means to answer it if it waits. */
export function LiveCall({ call, served, progress, children }: Props) {
  const report = call.status === "running" && progress?.[call.id];
  return (
    <CallCard call={call} badge={<StatusBadge {...callLook(call, served)} />} facts={callFacts(call)}>
      {report && (
        <p className={styles.callNote}>
          {report.total !== undefined && (
            <progress aria-label={report.message ?? "Progress"} value={report.done} max={report.total} />
          )}
          {report.message ?? "In progress"}
        </p>
      )}
      {!isFinal(call) && call.error && <p className={styles.callNote}>{sentence(call.error)}</p>}
      {progress && call.status === "needs_login" && <LoginWait call={call} className={styles.loginWait} />}
      {progress && isOpen(call) && <CallAnswer call={call} />}
      {children}
    </CallCard>
  );
}
