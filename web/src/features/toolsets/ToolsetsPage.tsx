import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { Boxes, Plus, Upload } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { NoMatch } from "@/components/filters/NoMatch";
import { matching } from "@/components/filters/search";
import { count, facts } from "@/components/format";
import { Input, SearchInput } from "@/components/Input";
import { PageBody, PageHeader } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { type Column, rowLink, Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { DraftMark } from "@/domain/documents/drafts/DraftBadges";
import { ImportDialog } from "@/domain/documents/ImportDialog";
import { saveToolset, type Toolset, type ToolsetVersion, toolsetsQuery } from "@/domain/toolsets/queries";
import { useAccess } from "@/session/access";
import styles from "./Toolsets.module.css";

function describeContents({ tools = [], bindings = [] }: Toolset): string {
  const endpoints = new Set(bindings.flatMap((binding) => binding.endpoints.map(({ endpoint }) => endpoint))).size;
  return (
    facts(tools.length > 0 && count(tools.length, "tool"), endpoints > 0 && count(endpoints, "endpoint")) || "Nothing"
  );
}

const columns: Column<ToolsetVersion>[] = [
  {
    header: "Name",
    cell: ({ id, name, document }) => (
      <>
        <Link to="/toolsets/$name" params={{ name }} className={rowLink}>
          {name}
        </Link>{" "}
        <DraftMark id={id} />
        <p className={`truncate ${styles.note}`}>{document.description}</p>
      </>
    ),
  },
  { header: "Holds", width: 190, cell: ({ document }) => describeContents(document) },
  { header: "Version", width: 72, cell: ({ version }) => <Badge>v{version}</Badge> },
  { header: "Saved", width: 124, align: "end", cell: ({ created_at }) => <Time at={created_at} /> },
];

export function ToolsetsPage() {
  const { project, canEdit } = useAccess();
  const client = useQueryClient();
  const navigate = useNavigate();
  const toolsets = useQuery(toolsetsQuery(project));
  const [search, setSearch] = useState("");
  const [dialog, setDialog] = useState<"new" | "import">();
  const close = () => setDialog(undefined);

  async function create(document: Toolset) {
    const { name } = await saveToolset(project, document, 0);
    await navigate({ to: "/toolsets/$name", params: { name } });
    client.invalidateQueries({ queryKey: ["toolsets"] });
  }

  return (
    <>
      <PageHeader title="Toolsets">
        {Boolean(toolsets.data?.length) && <SearchInput label="Search toolsets" value={search} onValue={setSearch} />}
        {canEdit && (
          <>
            <Button icon={Upload} onClick={() => setDialog("import")}>
              Import
            </Button>
            <Button variant="primary" icon={Plus} onClick={() => setDialog("new")}>
              New Toolset
            </Button>
          </>
        )}
      </PageHeader>
      <Loaded query={toolsets}>{(all) => <ToolsetTable toolsets={all} search={search} />}</Loaded>
      {dialog === "new" && <NewToolsetDialog create={create} onClose={close} />}
      {dialog === "import" && (
        <ImportDialog
          kind="Toolset"
          description="It is saved as a new toolset, under the name that it states."
          onImport={create}
          onClose={close}
        />
      )}
    </>
  );
}

function ToolsetTable({ toolsets, search }: { toolsets: ToolsetVersion[]; search: string }) {
  const { canEdit } = useAccess();
  const rows = matching(toolsets, search, ({ name, document }) => `${name} ${document.description ?? ""}`);
  if (toolsets.length === 0) {
    return (
      <Empty icon={Boxes} title="No toolsets yet">
        A toolset gives tools to an agent that you already have, such as Claude Code or Cursor, over MCP. Toolroom keeps
        the credentials, checks and records each call, and holds those that need approval.{" "}
        {canEdit ? "Start one with New Toolset." : "An owner of this project can add one."}
      </Empty>
    );
  }
  if (rows.length === 0) {
    return <NoMatch noun="toolset" by="search" />;
  }
  return (
    <PageBody>
      <Table label="Toolsets" columns={columns} rows={rows} rowKey={({ id }) => id} />
    </PageBody>
  );
}

function NewToolsetDialog({ create, onClose }: { create: (document: Toolset) => Promise<void>; onClose: () => void }) {
  const [name, setName] = useState("");
  const submit = useMutation({ mutationFn: () => create({ name: name.trim() }) });
  return (
    <FormDialog
      size="sm"
      title="New Toolset"
      submitLabel="Create"
      status={submit}
      onSubmit={submit.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name" hint="It is part of the address that clients connect to.">
        <Input placeholder="shop" value={name} onValue={setName} />
      </Field>
    </FormDialog>
  );
}
