import { useQuery } from "@tanstack/react-query";
import { KeySquare, Plus } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { useChange } from "@/api/useChange";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { actionsColumn, type Column, Table, TitleCell } from "@/components/Table";
import { IconTile } from "@/components/Tile";
import { Time } from "@/components/Time";
import { useFields } from "@/components/useFields";
import { projectsWith, type Role, useAccess } from "@/session/access";
import { TokenDependents } from "./dependents";
import { firstGrant, GrantsField, rolesColumn } from "./GrantsField";
import { listTokens } from "./lists";
import { RevealDialog } from "./RevealDialog";

const columns: Column<Schemas["Token"]>[] = [
  {
    header: "Token",
    cell: ({ name, person }) => (
      <TitleCell icon={<IconTile icon={KeySquare} />} detail={person}>
        {name}
      </TitleCell>
    ),
  },
  rolesColumn,
  { header: "Created", width: 120, cell: ({ created_at }) => <Time at={created_at} /> },
  actionsColumn(1, ({ id, name }) => (
    <DeleteButton
      verb="Revoke"
      what={`the token ${name}`}
      consequence="Programs that send this token are refused from now on."
      stale={["tokens"]}
      remove={() => api.DELETE("/api/v1/tokens/{ref}", { params: { path: { ref: id } } })}
    >
      <TokenDependents id={id} />
    </DeleteButton>
  )),
];

export function TokensPage() {
  const tokens = useQuery({
    queryKey: ["tokens"],
    queryFn: listTokens,
  });
  const create = (
    <DialogButton label="Create token" icon={Plus} variant="primary">
      {(close) => <TokenDialog onClose={close} />}
    </DialogButton>
  );
  return (
    <Section title="API tokens" description="For programs and the command line." actions={create}>
      <Loaded query={tokens}>
        {(rows) =>
          rows.length > 0 ? (
            <Table label="API tokens" columns={columns} rows={rows} rowKey={({ id }) => id} />
          ) : (
            <Empty icon={KeySquare} title="No tokens yet">
              Create one to start runs from your own code.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const { session, project } = useAccess();
  const projectsFor = (role: Role) => projectsWith(session, role);
  const usual = firstGrant(["runner", "viewer", "tasker", "reviewer"], projectsFor, project);
  const [form, bind] = useFields({ name: "", roles: [usual] });
  const create = useChange(["tokens"], () => body(api.POST("/api/v1/tokens", { body: form })));
  if (create.data?.token) {
    return (
      <RevealDialog
        title={`${create.data.name} is ready`}
        description="Send it with each request, in the header Authorization: Bearer TOKEN."
        label="Token"
        value={create.data.token}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title="Create token"
      submitLabel="Create token"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name">
        <Input placeholder="What will use it" {...bind("name")} />
      </Field>
      <GrantsField projectsFor={projectsFor} {...bind("roles")} />
    </FormDialog>
  );
}
