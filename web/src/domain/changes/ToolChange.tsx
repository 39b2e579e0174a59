import { Link } from "@tanstack/react-router";
import { printJSON } from "@/api/json";
import { Badge } from "@/components/Badge";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Diff } from "@/components/code/Diff";
import { Disclosure } from "@/components/Disclosure";
import { count } from "@/components/format";
import { Time } from "@/components/Time";
import styles from "./Changes.module.css";
import { fieldLabels, linesOf } from "./lines";
import type { ToolImpact } from "./queries";
import { Uses } from "./Uses";

const kinds = {
  added: { label: "Added", tone: "success" },
  removed: { label: "Removed", tone: "danger" },
  changed: { label: "Changed", tone: "warning" },
} as const;

/** What became of one tool, and whom that concerns. */
export function ToolChange({ tool }: { tool: ToolImpact }) {
  const { before, after } = tool;
  const whole = tool.kind === "changed" ? undefined : (after ?? before);
  return (
    <article aria-label={tool.name} className={styles.tool}>
      <h3 className={styles.line}>
        <code>{tool.name}</code>
        <Badge tone={kinds[tool.kind].tone}>{kinds[tool.kind].label}</Badge>
      </h3>
      {whole?.description && <p className={styles.description}>{whole.description}</p>}
      {whole && (
        <Disclosure summary="Its definition">
          <CodeBlock code={printJSON(whole)} />
        </Disclosure>
      )}
      {before &&
        after &&
        tool.fields?.map((field) => (
          <div key={field}>
            <h4>{fieldLabels[field]}</h4>
            <Diff before={linesOf(before[field])} after={linesOf(after[field])} />
          </div>
        ))}
      <Uses tool={tool} />
      {tool.calls_checked > 0 && <InvalidCalls tool={tool} />}
    </article>
  );
}

function InvalidCalls({ tool: { calls_checked, calls_invalid, invalid_calls } }: { tool: ToolImpact }) {
  return (
    <div>
      <h4>
        {calls_invalid || "None"} of {count(calls_checked, "recent call")} would now be invalid
      </h4>
      <ul className={styles.rows}>
        {invalid_calls.map(({ project, run_id, call_id, created_at, reason, arguments: sent }) => (
          <li key={run_id + call_id} className={styles.call}>
            <code className="truncate">{printJSON(sent).slice(0, 300)}</code>
            <Link to="/runs/$id" params={{ id: run_id }} search={{ project }}>
              Run, <Time at={created_at} />
            </Link>
            <p>{reason}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
