import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { printJSON } from "@/api/json";
import { Badge } from "@/components/Badge";
import { CodeBlock } from "@/components/code/CodeBlock";
import styles from "./Toolsets.module.css";

export type OfferedTool = Schemas["PromptOfferedTool"];

/** One tool, which opens to show its description and parameters as a client gets them. */
export function OfferedToolRow({ tool }: { tool: OfferedTool }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <ChevronRight aria-hidden />
          <code className="truncate">{tool.name}</code>
          <span className={`truncate ${styles.about}`}>{!open && tool.description.slice(0, 200)}</span>
          {tool.search && <Badge>Search</Badge>}
          {tool.read_only && <Badge>Read-only</Badge>}
          {tool.approval && <Badge tone="warning">Approval</Badge>}
        </summary>
        {open && (
          <div className={styles.definition}>
            {tool.description && <p>{tool.description}</p>}
            {tool.endpoint && <p className={styles.note}>From the endpoint {tool.endpoint}</p>}
            {tool.parameters ? (
              <CodeBlock code={printJSON(tool.parameters)} />
            ) : (
              <p className={styles.note}>No parameters</p>
            )}
          </div>
        )}
      </details>
    </li>
  );
}
