import type { Schemas } from "@/api/client";
import { StatusBadge } from "@/components/Badge";
import { Disclosure } from "@/components/Disclosure";
import { count, duration, facts } from "@/components/format";
import { CallCard } from "@/domain/runs/CallCard";
import { callStatuses } from "@/domain/runs/status";
import { ToolOutput } from "@/domain/tools/ToolOutput";
import styles from "./Form.module.css";

/** The calls behind a field that has Tool History. For any other field it leaves no trace. */
export function ShownCalls({ calls = [] }: { calls?: Schemas["PipelineShownCall"][] }) {
  if (calls.length === 0) {
    return null;
  }
  return (
    <Disclosure summary={count(calls.length, "tool call")}>
      {calls.map(({ name, arguments: given, status, result, images, truncated, latency_ms }, i) => (
        <CallCard
          // biome-ignore lint/suspicious/noArrayIndexKey: these calls have no ids, and never change
          key={i}
          call={{ id: "", name, arguments: given }}
          badge={<StatusBadge {...callStatuses[status as keyof typeof callStatuses]} />}
          facts={facts(truncated && "Result truncated", duration(latency_ms))}
        >
          {(status === "ok" || result) && (
            <div className={styles.result}>
              <p>{status === "ok" ? "Result" : "Error"}</p>
              <ToolOutput text={result} images={images} />
            </div>
          )}
        </CallCard>
      ))}
    </Disclosure>
  );
}
