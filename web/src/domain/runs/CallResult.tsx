import { count } from "@/components/format";
import { ToolOutput } from "@/domain/tools/ToolOutput";
import styles from "./Conversation.module.css";
import { CallFiles } from "./RunFiles";
import { extentOf, type FoundTool, foundTools, hasMore, outcomeOf } from "./results";
import type { Call, Mark } from "./transcript";
import { WholeResult } from "./WholeResult";

type Props = { runID: string; call: Call; mark?: Mark };

/** What came of a finished call: its result or its error, how much of it that is, and the files that it wrote. */
export function CallResult({ runID, call, mark }: Props) {
  const found = foundTools(call);
  const extent = extentOf(call, mark);
  return (
    <div className={styles.output} data-failed={call.status === "ok" ? undefined : true}>
      {found ? (
        <FoundTools tools={found} />
      ) : (
        <ToolOutput text={outcomeOf(call)} images={call.images} pdfs={call.pdfs} />
      )}
      {extent && (
        <div className={styles.extent}>
          <p>{extent}</p>
          {hasMore(call) && <WholeResult runID={runID} call={call} />}
        </div>
      )}
      {call.files && <CallFiles runID={runID} call={call} />}
    </div>
  );
}

function FoundTools({ tools }: { tools: FoundTool[] }) {
  return (
    <div className={styles.found}>
      <p className={styles.aside}>
        {tools.length === 0 ? "No tool was found." : `Found ${count(tools.length, "tool")}`}
      </p>
      <ol aria-label="Tools found">
        {tools.map(({ name, description }) => (
          <li key={name} className="truncate" title={description}>
            <code>{name}</code> {description}
          </li>
        ))}
      </ol>
    </div>
  );
}
