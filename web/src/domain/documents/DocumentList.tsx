import { type UseQueryResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { type LucideIcon, Plus, Upload } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { NoMatch } from "@/components/filters/NoMatch";
import { matching } from "@/components/filters/search";
import { Input, SearchInput } from "@/components/Input";
import { PageBody, PageHeader } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { type Column, rowLink, Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { useAccess } from "@/session/access";
import styles from "./DocumentList.module.css";
import { DraftMark } from "./drafts/DraftBadges";
import { ImportDialog } from "./ImportDialog";

type Listed = { id: string; name: string; version: number; created_at: string; document: { description?: string } };

/** All that the list needs to know of one kind of document. `V` is one version, as the API gives it. */
export type ListedKind<V extends Listed> = {
  noun: "Prompt" | "Toolset";
  path: "prompts" | "toolsets";
  icon: LucideIcon;
  /** Says what such a document is for, while the project has none. */
  purpose: string;
  /** It follows the name. */
  column: Column<V>;
  /** What a search reads beside the name and the description. */
  searchText?: (version: V) => string;
  nameField: { hint: string; placeholder: string };
  /** Returns the document that a new one starts with. */
  starter: (name: string, others: V[]) => V["document"];
  save: (project: string, document: V["document"], base: number) => Promise<V>;
};

/** The page that lists a project's prompts or toolsets, and starts new ones. */
export function DocumentList<V extends Listed>({ kind, query }: { kind: ListedKind<V>; query: UseQueryResult<V[]> }) {
  const { noun, path } = kind;
  const { project, canEdit } = useAccess();
  const client = useQueryClient();
  const navigate = useNavigate();
  const [search, setSearch] = useState("");
  const [dialog, setDialog] = useState<"new" | "import">();
  const close = () => setDialog(undefined);

  async function create(document: V["document"]) {
    const { name } = await kind.save(project, document, 0);
    await navigate({ to: `/${path}/$name`, params: { name } });
    client.invalidateQueries({ queryKey: [path] });
  }

  return (
    <>
      <PageHeader title={`${noun}s`}>
        {Boolean(query.data?.length) && <SearchInput label={`Search ${path}`} value={search} onValue={setSearch} />}
        {canEdit && (
          <>
            <Button icon={Upload} onClick={() => setDialog("import")}>
              Import
            </Button>
            <Button variant="primary" icon={Plus} onClick={() => setDialog("new")}>
              New {noun}
            </Button>
          </>
        )}
      </PageHeader>
      <Loaded query={query}>{(all) => <DocumentTable kind={kind} all={all} search={search} />}</Loaded>
      {dialog === "new" && (
        <NewDialog
          noun={noun}
          {...kind.nameField}
          create={(name) => create(kind.starter(name, query.data ?? []))}
          onClose={close}
        />
      )}
      {dialog === "import" && (
        <ImportDialog
          kind={noun}
          description={`It is saved as a new ${noun.toLowerCase()}, under the name that it states.`}
          onImport={create}
          onClose={close}
        />
      )}
    </>
  );
}

function columnsOf<V extends Listed>({ path, column }: ListedKind<V>): Column<V>[] {
  return [
    {
      header: "Name",
      cell: ({ id, name, document }) => (
        <>
          <Link to={`/${path}/$name`} params={{ name }} className={rowLink}>
            {name}
          </Link>{" "}
          <DraftMark id={id} />
          <p className={`truncate ${styles.description}`}>{document.description}</p>
        </>
      ),
    },
    column,
    { header: "Version", width: 72, cell: ({ version }) => <Badge>v{version}</Badge> },
    { header: "Saved", width: 124, align: "end", cell: ({ created_at }) => <Time at={created_at} /> },
  ];
}

function DocumentTable<V extends Listed>({ kind, all, search }: { kind: ListedKind<V>; all: V[]; search: string }) {
  const { canEdit } = useAccess();
  const rows = matching(all, search, (row) => [row.name, row.document.description, kind.searchText?.(row)].join(" "));
  if (all.length === 0) {
    return (
      <Empty icon={kind.icon} title={`No ${kind.path} yet`}>
        {kind.purpose} {canEdit ? `Start one with New ${kind.noun}.` : "An owner of this project can add one."}
      </Empty>
    );
  }
  if (rows.length === 0) {
    return <NoMatch noun={kind.noun.toLowerCase()} by="search" />;
  }
  return (
    <PageBody>
      <Table label={`${kind.noun}s`} columns={columnsOf(kind)} rows={rows} rowKey={({ id }) => id} />
    </PageBody>
  );
}

type NewProps = {
  noun: string;
  hint: string;
  placeholder: string;
  create: (name: string) => Promise<void>;
  onClose: () => void;
};

function NewDialog({ noun, hint, placeholder, create, onClose }: NewProps) {
  const [name, setName] = useState("");
  const submit = useMutation({ mutationFn: () => create(name.trim()) });
  return (
    <FormDialog
      size="sm"
      title={`New ${noun}`}
      submitLabel="Create"
      status={submit}
      onSubmit={submit.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name" hint={hint}>
        <Input placeholder={placeholder} value={name} onValue={setName} />
      </Field>
    </FormDialog>
  );
}
