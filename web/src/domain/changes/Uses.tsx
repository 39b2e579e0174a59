import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Badge, type StatusLook } from "@/components/Badge";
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

/** A toolset goes on without the entry of a binding that no longer fits. */
const toolsetEffects = { ...effects, breaks: { label: "Its entry is left out", tone: "danger" } } as const;

/** The prompts, the toolsets and the pipeline fields that use a tool. */
export function Uses({ tool: { prompts, toolsets, pipeline_fields } }: { tool: ToolImpact }) {
  if (prompts.length + toolsets.length + pipeline_fields.length === 0) {
    return <p className="muted">No prompt, toolset or pipeline field uses it.</p>;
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
        {toolsets.map(({ project, toolset, version, labels, ...use }) => (
          <Use
            key={`toolset/${project}/${toolset}@${version}`}
            {...use}
            looks={toolsetEffects}
            detail={`toolset, ${labels.join(", ")} in ${project}`}
          >
            <Link to="/toolsets/$name" params={{ name: toolset }} search={{ project }}>
              {toolset}@{version}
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
  looks?: Record<keyof typeof effects, StatusLook>;
  detail: string;
  children: ReactNode;
};

function Use({ by, effect, reason, looks = effects, detail, children }: UseProps) {
  return (
    <li>
      <div className={styles.use}>
        {children}
        <span className="muted">{facts(detail, ways[by])}</span>
        <Badge tone={looks[effect].tone}>{looks[effect].label}</Badge>
      </div>
      {reason && <p className={styles.reason}>{reason}</p>}
    </li>
  );
}
