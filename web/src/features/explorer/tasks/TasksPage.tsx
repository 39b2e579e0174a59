import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Rows3, Search } from "lucide-react";
import { useMemo, useState } from "react";
import { count } from "@/components/format";
import { Empty, ErrorState, Loading } from "@/components/States";
import { useAccess } from "@/session/access";
import { batchesQuery } from "../../batches/queries";
import { UploadButton } from "../../batches/upload/UploadButton";
import { SaveTasks } from "../../suites/SaveAsSuite";
import styles from "../Explorer.module.css";
import { isNarrowed, readTaskFilter, type TaskFilter } from "../filters";
import { PagedTable } from "../PagedTable";
import { type Pipeline, PipelineTab } from "../PipelineTab";
import { type Task, tasksQuery } from "../queries";
import { TableSummary } from "../TableSummary";
import { BulkActions } from "./BulkActions";
import type { Change } from "./bulk";
import { taskColumns } from "./columns";
import { ExportMenu } from "./ExportMenu";
import { llmFieldNames } from "./layout";
import { SkippedNotice } from "./Skipped";
import { TaskFilters } from "./TaskFilters";
import { TaskPanel } from "./TaskPanel";
import { totalOf } from "./total";
import { useSelection } from "./useSelection";

export function TasksPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name" });
  const search = useSearch({ from: "/shell/pipelines/$name" });
  const filter = readTaskFilter(search);
  const actions = (pipeline: Pipeline) => (
    <>
      <SaveTasks pipeline={pipeline.name} llmFields={llmFieldNames(pipeline.document)} filter={filter} />
      <ExportMenu pipeline={pipeline} filter={filter} />
      <UploadButton pipeline={pipeline} />
    </>
  );
  return (
    <PipelineTab name={name} actions={actions}>
      {(pipeline) => <Tasks pipeline={pipeline} filter={filter} openID={search.task} />}
    </PipelineTab>
  );
}

function Tasks({ pipeline, filter, openID }: { pipeline: Pipeline; filter: TaskFilter; openID?: string }) {
  const { project, canEdit } = useAccess();
  const navigate = useNavigate({ from: "/pipelines/$name" });
  const { data: batches } = useQuery(batchesQuery(project, pipeline.name));
  const pages = useInfiniteQuery(
    tasksQuery(project, pipeline.name, filter, batches?.some(({ busy }) => busy) ?? false),
  );
  const tasks = useMemo(() => pages.data?.pages.flatMap(({ items }) => items) ?? [], [pages.data]);
  const filterKey = JSON.stringify(filter);
  const selection = useSelection(filterKey, tasks, pages.hasNextPage);
  const columns = useMemo(
    () => taskColumns(pipeline, batches ?? [], tasks, canEdit ? selection : undefined),
    [pipeline, batches, tasks, canEdit, selection],
  );
  const [outcome, setOutcome] = useState<Change>();
  const current = tasks.findIndex(({ id }) => id === openID);
  const total = pages.hasNextPage || pages.isPlaceholderData ? batches && totalOf(filter, batches) : tasks.length;
  const open = (task?: Task) => navigate({ search: { ...filter, task: task?.id }, replace: task !== undefined });

  function list() {
    if (!pages.data) {
      return pages.error ? <ErrorState error={pages.error} onRetry={pages.refetch} /> : <Loading />;
    }
    if (tasks.length === 0) {
      return <NoTasks narrowed={isNarrowed(filter)} />;
    }
    const table = { columns, rows: tasks, current, pages };
    return <PagedTable key={filterKey} label="Tasks" rowKey={({ id }) => id} {...table} />;
  }

  return (
    <>
      <TaskFilters
        pipeline={pipeline}
        batches={batches ?? []}
        filter={filter}
        onFilter={(next) => navigate({ search: readTaskFilter(next), replace: true })}
      />
      <TableSummary
        summary={`${total === undefined && pages.hasNextPage ? "More than " : ""}${count(total ?? tasks.length, "task")}`}
        pages={pages}
      >
        <BulkActions pipeline={pipeline} filter={filter} selection={selection} total={total} onDone={setOutcome} />
      </TableSummary>
      {outcome && <SkippedNotice pipeline={pipeline.name} change={outcome} onClose={() => setOutcome(undefined)} />}
      <div className={styles.panes}>
        <div className={styles.list}>{list()}</div>
        {openID && <TaskPanel id={openID} pipeline={pipeline} rows={tasks} current={current} onOpen={open} />}
      </div>
    </>
  );
}

function NoTasks({ narrowed }: { narrowed: boolean }) {
  return narrowed ? (
    <Empty icon={Search} title="No task matches">
      Widen or clear the filters.
    </Empty>
  ) : (
    <Empty icon={Rows3} title="No tasks yet">
      Each row that is uploaded becomes a task, and is listed here with its fields, reviews and tool calls.
    </Empty>
  );
}
