import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus } from "lucide-react";
import { allItems, api, type Schemas } from "@/api/client";
import { useChange } from "@/api/useChange";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input, SecretInput } from "@/components/Input";
import { Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { actionsColumn, type Column, Table } from "@/components/Table";
import { Textarea } from "@/components/Textarea";
import { useFields } from "@/components/useFields";
import { useAccess, useProject } from "@/shell/access";

type Secret = Schemas["Secret"];

const columns: Column<Secret>[] = [
  { header: "Name", cell: ({ name }) => <code>{name}</code> },
  { header: "Value", width: 120, cell: ({ preview }) => <code className="muted">{preview}</code> },
  { header: "Sent only to", cell: ({ origins }) => <span className="muted">{origins.join(", ")}</span> },
];

const actions = actionsColumn(2, (secret: Secret) => <Actions secret={secret} />);

export function SecretsPage() {
  const { project, canEdit } = useAccess();
  const secrets = useQuery({
    queryKey: ["secrets", project, "all"],
    queryFn: () => allItems((page) => api.GET("/api/v1/secrets", { params: { query: { project, ...page } } })),
  });
  const add = canEdit && (
    <DialogButton label="Add secret" icon={Plus} variant="primary">
      {(close) => <SecretDialog onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Secrets"
      description={`Keys for the tools of the project ${project}. They are stored encrypted.`}
      actions={add}
    >
      <Loaded query={secrets}>
        {(rows) =>
          rows.length > 0 ? (
            <Table
              label="Secrets"
              columns={canEdit ? [...columns, actions] : columns}
              rows={rows}
              rowKey={({ id }) => id}
            />
          ) : (
            <Empty icon={KeyRound} title="No secrets yet">
              A tool's request can use one in a header or its query, as <code>{"{{secrets.NAME}}"}</code>.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function Actions({ secret }: { secret: Secret }) {
  const params = { path: { ref: secret.id }, query: { project: useProject() } };
  return (
    <>
      <DialogButton iconOnly label="Edit" icon={Pencil}>
        {(close) => <SecretDialog secret={secret} onClose={close} />}
      </DialogButton>
      <DeleteButton
        what={secret.name}
        consequence="Tools that use it cannot be called until a secret has this name again."
        stale={["secrets"]}
        remove={() => api.DELETE("/api/v1/secrets/{ref}", { params })}
      />
    </>
  );
}

function SecretDialog({ secret, onClose }: { secret?: Secret; onClose: () => void }) {
  const query = { project: useProject() };
  const [form, bind] = useFields({ name: secret?.name ?? "", value: "", origins: secret?.origins.join("\n") ?? "" });
  const given = { value: form.value, origins: form.origins.split(/[\s,]+/).filter(Boolean) };
  const store = () =>
    secret
      ? api.PATCH("/api/v1/secrets/{ref}", { params: { path: { ref: secret.id }, query }, body: given })
      : api.POST("/api/v1/secrets", { params: { query }, body: { name: form.name.trim(), ...given } });
  const save = useChange(["secrets"], store, onClose);
  return (
    <FormDialog
      title={secret ? `Edit ${secret.name}` : "Add secret"}
      submitLabel={secret ? "Save" : "Add secret"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!secret && (
        <Field label="Name" name="name" hint={`A request uses it as {{secrets.${form.name || "NAME"}}}.`}>
          <Input mono placeholder="WEATHER_KEY" {...bind("name")} />
        </Field>
      )}
      <Field label="Value" name="value" hint={secret && "Leave it blank to keep the stored value."}>
        <SecretInput preview={secret?.preview} {...bind("value")} />
      </Field>
      <Field label="Origins" name="origins" hint="One on each line. The secret is never sent anywhere else.">
        <Textarea mono placeholder="https://api.example.com" {...bind("origins")} />
      </Field>
    </FormDialog>
  );
}
