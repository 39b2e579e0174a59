import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { projectsQuery } from "@/api/queries";
import { allQueries, useChange } from "@/api/useChange";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Section } from "@/components/Page";
import { Loaded } from "@/components/States";
import { actionsColumn, type Column, Table, TitleCell } from "@/components/Table";
import { Monogram } from "@/components/Tile";
import { Time } from "@/components/Time";
import { defaultProject, useProject } from "@/session/access";
import { ProjectDependents } from "./dependents";

type Project = Schemas["Project"];

const columns: Column<Project>[] = [
  { header: "Project", cell: ({ name }) => <TitleCell icon={<Monogram name={name} />}>{name}</TitleCell> },
  { header: "Created", width: 140, cell: ({ created_at }) => <Time at={created_at} /> },
  actionsColumn(2, (project) => project.name !== defaultProject && <Actions project={project} />),
];

export function ProjectsPage() {
  const projects = useQuery(projectsQuery);
  const add = (
    <DialogButton label="Add project" icon={Plus} variant="primary">
      {(close) => <ProjectDialog onClose={close} />}
    </DialogButton>
  );
  return (
    <Section title="Projects" description="Each has its own prompts, tools, secrets, runs and members." actions={add}>
      <Loaded query={projects}>
        {(rows) => <Table label="Projects" columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Loaded>
    </Section>
  );
}

function Actions({ project }: { project: Project }) {
  const isCurrent = useProject() === project.name;
  const navigate = useNavigate();
  return (
    <>
      <DialogButton iconOnly label="Rename" icon={Pencil}>
        {(close) => <ProjectDialog project={project} onClose={close} />}
      </DialogButton>
      <DeleteButton
        what={`the project ${project.name}`}
        consequence="It must have no prompts, tools, toolsets, secrets, runs, suites or pipelines. This cannot be undone."
        stale={allQueries}
        remove={() => api.DELETE("/api/v1/projects/{ref}", { params: { path: { ref: project.id } } })}
        onDeleted={() => isCurrent && navigate({ to: ".", search: { project: defaultProject }, replace: true })}
      >
        <ProjectDependents project={project} />
      </DeleteButton>
    </>
  );
}

function ProjectDialog({ project: latest, onClose }: { project?: Project; onClose: () => void }) {
  const [project] = useState(latest);
  const [name, setName] = useState(project?.name ?? "");
  const named = { name: name.trim() };
  const store = () =>
    project
      ? body(api.PATCH("/api/v1/projects/{ref}", { params: { path: { ref: project.id } }, body: named }))
      : body(api.POST("/api/v1/projects", { body: named }));
  const save = useChange(allQueries, store, onClose);
  return (
    <FormDialog
      size="sm"
      title={project ? `Rename ${project.name}` : "Add project"}
      submitLabel={project ? "Rename" : "Add project"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name" hint={project && "Links and programs that use the old name stop working."}>
        <Input value={name} onValue={setName} />
      </Field>
    </FormDialog>
  );
}
