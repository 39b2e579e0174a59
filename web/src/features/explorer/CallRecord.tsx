import { Scissors } from "lucide-react";
import { Badge, StatusBadge } from "@/components/Badge";
import { CallCard } from "@/domain/runs/CallCard";
import { callFacts } from "@/domain/runs/format";
import { callLook } from "@/domain/runs/status";
import { type Call, isFinal } from "@/domain/runs/transcript";
import { ToolOutput } from "@/domain/tools/ToolOutput";
import styles from "./Explorer.module.css";
import { ListedLoginWait } from "./ListedLoginWait";

/** A call, with the batch of its run if it comes from a list. */
type Props = { call: Call & { batch_id?: string } };

/** A list does not say which runs were served, but a run in a batch never is. */
export function CallBadge({ call }: Props) {
  return <StatusBadge {...callLook(call, !call.batch_id)} />;
}

/** A tool call with what came of it. */
export function CallRecord({ call, runID }: Props & { runID: string }) {
  const failed = call.status !== "ok";
  return (
    <CallCard call={call} badge={<CallBadge call={call} />} facts={callFacts(call)}>
      {(isFinal(call) || call.error) && (
        <div className={styles.outcome} data-failed={failed || undefined}>
          <p>
            {failed ? "Error" : "Result"}
            {call.truncated && <TruncatedBadge />}
          </p>
          <ToolOutput text={failed ? call.error : call.result} images={call.images} pdfs={call.pdfs} />
        </div>
      )}
      {call.status === "needs_login" && <ListedLoginWait runID={runID} callID={call.id} className={styles.loginWait} />}
    </CallCard>
  );
}

export function TruncatedBadge() {
  return (
    <Badge tone="warning" title="This is only a part. Open the run for more.">
      <Scissors aria-hidden />
      Truncated
    </Badge>
  );
}
