import { Scissors } from "lucide-react";
import { Badge } from "@/components/Badge";
import { CallCard } from "../runs/CallCard";
import { callFacts } from "../runs/format";
import { callStatuses, StatusBadge } from "../runs/status";
import { type Call, isFinal } from "../runs/transcript";
import { ToolOutput } from "../tools/ToolOutput";
import styles from "./Explorer.module.css";

/** A tool call with what came of it. */
export function CallRecord({ call }: { call: Call }) {
  const failed = call.status !== "ok";
  return (
    <CallCard call={call} badge={<StatusBadge {...callStatuses[call.status]} />} facts={callFacts(call)}>
      {(isFinal(call) || call.error) && (
        <div className={styles.outcome} data-failed={failed || undefined}>
          <p>
            {failed ? "Error" : "Result"}
            {call.truncated && <TruncatedBadge />}
          </p>
          <ToolOutput text={failed ? call.error : call.result} images={call.images} />
        </div>
      )}
    </CallCard>
  );
}

export function TruncatedBadge() {
  return (
    <Badge tone="warning" title="It was cut to fit the limit, and the model saw no more than this.">
      <Scissors aria-hidden />
      Truncated
    </Badge>
  );
}
