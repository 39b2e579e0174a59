import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus } from "lucide-react";
import { api } from "@/api/client";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { actionsColumn, type Column, Table } from "@/components/Table";
import { SecretDependents } from "@/domain/secrets/SecretDependents";
import { type Secret, SecretDialog, secretsQuery } from "@/domain/secrets/SecretDialog";
import { useAccess, useProject } from "@/session/access";

const columns: Column<Secret>[] = [
  { header: "Name", cell: ({ name }) => <code>{name}</code> },
  { header: "Value", width: 120, cell: ({ preview }) => <code className="muted">{preview}</code> },
  { header: "Sent only to", cell: ({ origins }) => <span className="muted">{origins.join(", ")}</span> },
];

const actions = actionsColumn(2, (secret: Secret) => <Actions secret={secret} />);

export function SecretsPage() {
  const { project, canEdit } = useAccess();
  const secrets = useQuery(secretsQuery(project));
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
              A tool's request can use one in a header, its path or its query, as <code>{"{{secrets.NAME}}"}</code>.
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
      >
        <SecretDependents id={secret.id} />
      </DeleteButton>
    </>
  );
}
