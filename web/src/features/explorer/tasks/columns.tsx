import { Link } from "@tanstack/react-router";
import { ownValue } from "@/api/json";
import { Badge } from "@/components/Badge";
import { Checkbox } from "@/components/Checkbox";
import { dollars } from "@/components/format";
import { cellText } from "@/components/paged/cells";
import paged from "@/components/paged/PagedList.module.css";
import { type PagedColumn, rowOpenerClass } from "@/components/paged/PagedTable";
import { isFileValue } from "@/domain/assignments/TaskFiles";
import { type Batch, batchName } from "../batches/batch";
import type { Pipeline } from "../PipelineTab";
import type { Task } from "../queries";
import { Flags, TaskStatus, Verdict } from "../taskStatus";
import { type ValueColumn, valueColumns } from "./layout";
import type { Selection } from "./useSelection";

type Column = PagedColumn<Task>;

const widths: Record<string, number> = {
  long_text: 280,
  code: 240,
  json: 240,
  file: 180,
  boolean: 90,
  number: 90,
  rating: 90,
};

/** A column that would say nothing of the tasks so far is left out. */
export function taskColumns(pipeline: Pipeline, batches: Batch[], tasks: Task[], selection?: Selection): Column[] {
  const batchNames = new Map(batches.map((batch) => [batch.id, batchName(batch)]));
  const columns: (Column | false | undefined)[] = [
    selection && selectColumn(selection),
    { header: "Row", width: selection ? 64 : 76, cell: (task) => <RowLink task={task} /> },
    { header: "Status", width: 128, cell: (task) => <TaskStatus task={task} /> },
    tasks.some(({ flags }) => flags.length > 0) && {
      header: "Flags",
      width: 16 + 80 * Math.max(...new Set(tasks.map(({ flags }) => flags.length))),
      cell: (task) => (
        <span className={paged.badges}>
          <Flags task={task} />
        </span>
      ),
    },
    ...valueColumns(pipeline.document, tasks).flatMap((column) => [
      valueColumn(column),
      pipeline.latest_version > 1 && column.of === "fields" && versionColumn(column.name, tasks),
    ]),
    tasks.some(({ error }) => error) && {
      header: "Error",
      width: 200,
      grow: true,
      cell: (task) => cellText(task.error),
    },
    tasks.some(({ review }) => review) && {
      header: "Review",
      width: 76,
      cell: ({ review }) => review && <Verdict passed={review === "passed"} />,
    },
    tasks.some(({ node }) => node) && { header: "Node", width: 96, cell: ({ node }) => node },
    tasks.some(({ batch_id }) => batch_id !== tasks[0]?.batch_id) && {
      header: "Batch",
      width: 140,
      cell: ({ batch_id }) => batchNames.get(batch_id),
    },
    pipeline.latest_version > 1 && { header: "Version", width: 72, align: "end", cell: ({ version }) => version },
    tasks.some(({ cost_usd }) => cost_usd) && {
      header: "Cost",
      width: 92,
      align: "end",
      cell: ({ cost_usd }) => (cost_usd ? dollars(cost_usd) : ""),
    },
  ];
  return columns.flatMap((column) => column || []);
}

function selectColumn({ has, isAll, isFixed, select, selectAll }: Selection): Column {
  return {
    header: "Select",
    width: 42,
    control: <Checkbox hideLabel label="Select all that match" checked={isAll} onChecked={selectAll} />,
    cell: ({ id, row }) => (
      <Checkbox
        hideLabel
        label={`Select row ${row}`}
        checked={has(id)}
        disabled={isFixed}
        onChecked={(on) => select(id, on)}
      />
    ),
  };
}

function RowLink({ task }: { task: Task }) {
  return (
    <Link
      from="/pipelines/$name"
      search={(search) => ({ ...search, task: task.id })}
      preload={false}
      aria-label={`Row ${task.row}`}
      className={rowOpenerClass}
    >
      {task.row}
    </Link>
  );
}

/** It is left out for a field that no model has generated. */
function versionColumn(field: string, tasks: Task[]): Column | false {
  const header = `${field}_version`;
  const cell = ({ versions }: Task) => ownValue(versions, field);
  return tasks.some(cell) && { header, width: 24 + 7 * header.length, align: "end", cell };
}

function valueColumn({ name, of, type = "" }: ValueColumn): Column {
  const shown = (value: unknown) => (type !== "json" && isFileValue(value) ? value.name : value);
  const cell = (task: Task) => (
    <span className={paged.badges}>
      <span className={of === "extra" ? "truncate muted" : "truncate"}>
        {cellText(shown(ownValue(task[of], name)))}
      </span>
      {of === "fields" && Object.hasOwn(task.originals, name) && <Badge>Corrected</Badge>}
      {of === "fields" && task.stale.includes(name) && <Badge tone="warning">Stale</Badge>}
    </span>
  );
  return { header: name, width: widths[type] ?? 130, grow: true, cell };
}
