import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { MessageSquareText, Plus, Upload } from "lucide-react";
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
import { DraftMark } from "@/domain/documents/drafts/DraftBadges";
import { ImportDialog } from "@/domain/documents/ImportDialog";
import { type PromptDocument, type PromptVersion, starter } from "@/domain/prompts/document";
import { defaultModel, promptsQuery, savePrompt } from "@/domain/prompts/queries";
import { DemoBadge } from "@/domain/runs/status";
import { useAccess } from "@/session/access";
import styles from "./Prompts.module.css";

const columns: Column<PromptVersion>[] = [
  {
    header: "Name",
    cell: ({ id, name, document }) => (
      <>
        <Link to="/prompts/$name" params={{ name }} className={rowLink}>
          {name}
        </Link>{" "}
        <DraftMark id={id} />
        <p className={`truncate ${styles.description}`}>{document.description}</p>
      </>
    ),
  },
  {
    header: "Model",
    width: 210,
    cell: ({ document: { model } }) => (
      <>
        {model} <DemoBadge model={model} />
      </>
    ),
  },
  { header: "Version", width: 72, cell: ({ version }) => <Badge>v{version}</Badge> },
  { header: "Saved", width: 124, align: "end", cell: ({ created_at }) => <Time at={created_at} /> },
];

export function PromptsPage() {
  const { project, canEdit } = useAccess();
  const client = useQueryClient();
  const navigate = useNavigate();
  const prompts = useQuery(promptsQuery(project));
  const [search, setSearch] = useState("");
  const [dialog, setDialog] = useState<"new" | "import">();
  const close = () => setDialog(undefined);

  async function create(document: PromptDocument) {
    const { name } = await savePrompt(project, document, 0);
    await navigate({ to: "/prompts/$name", params: { name } });
    client.invalidateQueries({ queryKey: ["prompts"] });
  }

  return (
    <>
      <PageHeader title="Prompts">
        {Boolean(prompts.data?.length) && <SearchInput label="Search prompts" value={search} onValue={setSearch} />}
        {canEdit && (
          <>
            <Button icon={Upload} onClick={() => setDialog("import")}>
              Import
            </Button>
            <Button variant="primary" icon={Plus} onClick={() => setDialog("new")}>
              New Prompt
            </Button>
          </>
        )}
      </PageHeader>
      <Loaded query={prompts}>{(all) => <PromptTable prompts={all} search={search} />}</Loaded>
      {dialog === "new" && <NewPromptDialog others={prompts.data ?? []} create={create} onClose={close} />}
      {dialog === "import" && (
        <ImportDialog
          kind="Prompt"
          description="It is saved as a new prompt, under the name that it states."
          onImport={create}
          onClose={close}
        />
      )}
    </>
  );
}

function PromptTable({ prompts, search }: { prompts: PromptVersion[]; search: string }) {
  const { canEdit } = useAccess();
  const rows = matching(
    prompts,
    search,
    ({ name, document }) => `${name} ${document.description ?? ""} ${document.model}`,
  );
  if (prompts.length === 0) {
    return (
      <Empty icon={MessageSquareText} title="No prompts yet">
        A prompt is a model, messages and the tools that it may call.{" "}
        {canEdit ? "Start one with New Prompt." : "An owner of this project can add one."}
      </Empty>
    );
  }
  if (rows.length === 0) {
    return <NoMatch noun="prompt" by="search" />;
  }
  return (
    <PageBody>
      <Table label="Prompts" columns={columns} rows={rows} rowKey={({ id }) => id} />
    </PageBody>
  );
}

type NewProps = { others: PromptVersion[]; create: (document: PromptDocument) => Promise<void>; onClose: () => void };

function NewPromptDialog({ others, create, onClose }: NewProps) {
  const [name, setName] = useState("");

  const submit = useMutation({
    mutationFn: () => create(starter(name.trim(), defaultModel(others))),
  });
  return (
    <FormDialog
      size="sm"
      title="New Prompt"
      submitLabel="Create"
      status={submit}
      onSubmit={submit.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name" hint="The API and the command line run it by this name.">
        <Input placeholder="order-support" value={name} onValue={setName} />
      </Field>
    </FormDialog>
  );
}
