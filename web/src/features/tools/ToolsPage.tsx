import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { History, Plus, Trash2, Wrench } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { useChange } from "@/api/useChange";
import { buttonClass, IconButton } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import { NoMatch } from "@/components/filters/NoMatch";
import { matching } from "@/components/filters/search";
import { SearchInput } from "@/components/Input";
import { Notice } from "@/components/Notice";
import { PageBody, PageHeader } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { type Column, rowLink, Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { ProjectToolDialog } from "@/domain/tools/ProjectToolDialog";
import { type ProjectTool, toolsQuery } from "@/domain/tools/queries";
import { ToolKind } from "@/domain/tools/ToolKind";
import { useAccess } from "@/session/access";
import styles from "./ToolsPage.module.css";

export function ToolsPage() {
  const { project, canEdit } = useAccess();
  const { tool: openName, add } = useSearch({ from: "/shell/tools" });
  const navigate = useNavigate();
  const tools = useQuery(toolsQuery(project));
  const [search, setSearch] = useState("");
  const open = tools.data?.find(({ name }) => name === openName);
  const isAdding = add && canEdit;
  const showsDialog = open || isAdding;
  const addLink = canEdit && (
    <Link to="/tools" search={{ add: true }} className={buttonClass({ variant: "primary" })}>
      <Plus aria-hidden />
      Add Tool
    </Link>
  );

  return (
    <>
      <PageHeader title="Tools">
        {Boolean(tools.data?.length) && <SearchInput label="Search tools" value={search} onValue={setSearch} />}
        {addLink}
      </PageHeader>
      <Loaded query={tools}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Wrench} title="No project tools yet">
              {canEdit ? "Add a tool here once, and" : "When an owner adds a tool here, they can"} link it from any
              prompt or toolset of the project.
            </Empty>
          ) : (
            <PageBody>
              {openName && !open && <Notice tone="warning">This project has no tool named {openName}.</Notice>}
              <ToolTable
                tools={matching(all, search, (tool) => `${tool.name} ${tool.definition.schema.description}`)}
              />
            </PageBody>
          )
        }
      </Loaded>
      {showsDialog && <ProjectToolDialog tool={open} onClose={() => navigate({ to: "/tools" })} />}
    </>
  );
}

const columns: Column<ProjectTool>[] = [
  {
    header: "Name",
    width: 180,
    cell: ({ name }) => (
      <Link to="/tools" search={{ tool: name }} className={rowLink}>
        <code>{name}</code>
      </Link>
    ),
  },
  { header: "Description", cell: (tool) => <span className="muted">{tool.definition.schema.description}</span> },
  {
    header: "Request",
    width: 124,
    cell: (tool) => (
      <span className={styles.kinds}>
        <ToolKind tool={tool} />
      </span>
    ),
  },
  {
    header: "Version",
    width: 72,
    cell: ({ name, version }) => (
      <Link
        to="/tools/$name/versions"
        params={{ name }}
        aria-label={`v${version}: the versions of ${name}`}
        className={buttonClass({ size: "sm", variant: "ghost" })}
      >
        <History aria-hidden />v{version}
      </Link>
    ),
  },
  { header: "Updated", width: 104, cell: (tool) => <Time at={tool.updated_at} /> },
  {
    header: "Changes",
    hideHeader: true,
    width: 92,
    cell: ({ name, created_at, updated_at }) =>
      updated_at !== created_at && (
        <Link to="/tools/$name/changes" params={{ name }} className={buttonClass({ size: "sm", variant: "ghost" })}>
          Changes
        </Link>
      ),
  },
];

function ToolTable({ tools }: { tools: ProjectTool[] }) {
  const { canEdit } = useAccess();
  const [deleting, setDeleting] = useState<ProjectTool>();
  const actions: Column<ProjectTool> = {
    header: "Actions",
    hideHeader: true,
    width: 48,
    cell: (tool) => (
      <IconButton size="sm" icon={Trash2} label={`Delete ${tool.name}`} onClick={() => setDeleting(tool)} />
    ),
  };
  if (tools.length === 0) {
    return <NoMatch noun="tool" by="search" />;
  }
  return (
    <>
      <Table label="Tools" columns={canEdit ? [...columns, actions] : columns} rows={tools} rowKey={({ id }) => id} />
      {deleting && <DeleteDialog tool={deleting} onClose={() => setDeleting(undefined)} />}
    </>
  );
}

function DeleteDialog({ tool, onClose }: { tool: ProjectTool; onClose: () => void }) {
  const { project } = useAccess();
  const remove = useChange(
    ["tools"],
    () => api.DELETE("/api/v1/tools/{ref}", { params: { path: { ref: tool.id }, query: { project } } }),
    onClose,
  );
  return (
    <FormDialog
      size="sm"
      title={`Delete ${tool.name}?`}
      description="All its versions are deleted. Saved prompts and toolsets, and published pipelines, go on with their own copy. A file, a suite's own prompt or a pipeline's draft that links it is refused."
      submitLabel="Delete"
      danger
      status={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    />
  );
}
