import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { duration } from "@/components/format";
import { type Column, rowLink, Table, TitleCell } from "@/components/Table";
import styles from "./Charts.module.css";
import { percent } from "./series";

type Tool = Schemas["RunToolStats"];

/** Each tool's volume, errors and latency, as bars beside their figures. A row leads to its calls. */
export function ByTool({ pipeline, tools }: { pipeline: string; tools: Tool[] }) {
  const most = Math.max(...tools.map(({ calls }) => calls));
  const slowest = Math.max(1, ...tools.map(({ p95_ms }) => p95_ms));
  const columns: Column<Tool>[] = [
    {
      header: "Tool",
      cell: ({ tool, endpoint }) => (
        <TitleCell detail={endpoint}>
          <Link
            to="/pipelines/$name/calls"
            params={{ name: pipeline }}
            search={{ tool, endpoint: endpoint || undefined }}
            className={rowLink}
          >
            {tool}
          </Link>
        </TitleCell>
      ),
    },
    { header: "Calls", cell: ({ calls }) => <Meter share={calls / most}>{calls.toLocaleString("en")}</Meter> },
    {
      header: "Errors",
      cell: ({ calls, errors }) => (
        <Meter bad share={errors / calls}>
          {errors.toLocaleString("en")} <span className="muted">· {percent(errors / calls)}</span>
        </Meter>
      ),
    },
    {
      header: "Latency: median · p95",
      cell: ({ median_ms, p95_ms }) => (
        <Meter share={median_ms / slowest} behind={p95_ms / slowest}>
          {duration(median_ms)} <span className="muted">· {duration(p95_ms)}</span>
        </Meter>
      ),
    },
  ];
  return <Table label="Tools" columns={columns} rows={tools} rowKey={({ endpoint, tool }) => `${endpoint}/${tool}`} />;
}

type MeterProps = { share: number; behind?: number; bad?: boolean; children: ReactNode };

function Meter({ share, behind = 0, bad, children }: MeterProps) {
  return (
    <div className={styles.meter}>
      <p>{children}</p>
      <svg aria-hidden>
        <rect className={styles.behind} width={`${100 * behind}%`} height="100%" />
        <rect className={bad ? styles.bad : styles.good} width={`${100 * share}%`} height="100%" />
      </svg>
    </div>
  );
}
