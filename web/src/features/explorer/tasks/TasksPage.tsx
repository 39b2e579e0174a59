import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Rows3 } from "lucide-react";
import { useMemo, useState } from "react";
import { NoMatch } from "@/components/filters/NoMatch";
import { count } from "@/components/format";
import paged from "@/components/paged/PagedList.module.css";
import { PagedTable } from "@/components/paged/PagedTable";
import { TableSummary } from "@/components/paged/TableSummary";
import { Empty, NotLoaded } from "@/components/States";
import { SkippedNotice } from "@/domain/pipelines/Skipped";
import { SaveTasks } from "@/domain/suites/SaveAsSuite";
import { useAccess } from "@/session/access";
import { batchesQuery } from "../batches/queries";
import { isNarrowed, readTaskFilter, type TaskFilter } from "../filters";
import { type Pipeline, PipelineTab } from "../PipelineTab";
import { type Task, tasksQuery } from "../queries";
import { UploadButton } from "../upload/UploadButton";
import { BulkActions } from "./BulkActions";
import type { Change } from "./bulk";
import { taskColumns } from "./columns";
import { ExportMenu } from "./ExportMenu";
import { llmFieldNames } from "./layout";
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
      return <NotLoaded query={pages} />;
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
      <div className={paged.panes}>
        <div className={paged.list}>{list()}</div>
        {openID && <TaskPanel id={openID} pipeline={pipeline} rows={tasks} current={current} onOpen={open} />}
      </div>
    </>
  );
}

function NoTasks({ narrowed }: { narrowed: boolean }) {
  return narrowed ? (
    <NoMatch noun="task" by="filters" />
  ) : (
    <Empty icon={Rows3} title="No tasks yet">
      Each row that is uploaded becomes a task, and is listed here with its fields, reviews and tool calls.
    </Empty>
  );
}
