import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Badge } from "@/components/Badge";
import { facts } from "@/components/format";
import styles from "./Changes.module.css";
import type { ToolImpact } from "./queries";

const ways = {
  name: "binds it by name",
  pattern: "binds it by a pattern",
  all: "binds all tools",
  read_only: "binds read-only tools",
  link: "links it",
};

const effects = {
  gains: { label: "Gains it", tone: "success" },
  loses: { label: "Loses it", tone: "warning" },
  changes: { label: "Gets the change", tone: "neutral" },
  breaks: { label: "Cannot run", tone: "danger" },
  pinned: { label: "Unchanged until saved again", tone: "neutral" },
} as const;

/** The prompts and the pipeline fields that use a tool. */
export function Uses({ tool: { prompts, pipeline_fields } }: { tool: ToolImpact }) {
  if (prompts.length + pipeline_fields.length === 0) {
    return <p className="muted">No prompt or pipeline field uses it.</p>;
  }
  return (
    <div>
      <h4>Used by</h4>
      <ul className={styles.rows}>
        {prompts.map(({ project, prompt, version, labels, ...use }) => (
          <Use key={`${project}/${prompt}@${version}`} {...use} detail={`${labels.join(", ")} in ${project}`}>
            <Link to="/prompts/$name" params={{ name: prompt }} search={{ project }}>
              {prompt}@{version}
            </Link>
          </Use>
        ))}
        {pipeline_fields.map(({ project, pipeline, version, field, ...use }) => (
          <Use key={`${project}/${pipeline}@${version}/${field}`} {...use} detail={`field ${field} in ${project}`}>
            <Link to="/pipelines/$name" params={{ name: pipeline }} search={{ project }}>
              {pipeline}@{version}
            </Link>
          </Use>
        ))}
      </ul>
    </div>
  );
}

type UseProps = Pick<ToolImpact["prompts"][number], "by" | "effect" | "reason"> & {
  detail: string;
  children: ReactNode;
};

function Use({ by, effect, reason, detail, children }: UseProps) {
  return (
    <li>
      <div className={styles.use}>
        {children}
        <span className="muted">{facts(detail, ways[by])}</span>
        <Badge tone={effects[effect].tone}>{effects[effect].label}</Badge>
      </div>
      {reason && <p className={styles.reason}>{reason}</p>}
    </li>
  );
}
