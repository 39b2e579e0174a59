import { useQuery } from "@tanstack/react-query";
import { Mail } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { useChange } from "@/api/useChange";
import { DeleteButton } from "@/components/DeleteButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Section } from "@/components/Page";
import { ErrorState } from "@/components/States";
import { actionsColumn, type Column, Table, TitleCell } from "@/components/Table";
import { IconTile } from "@/components/Tile";
import { Time } from "@/components/Time";
import { useFields } from "@/components/useFields";
import { projectsWith, useAccess } from "@/session/access";
import { GrantsField, grantOf, rolesColumn } from "./GrantsField";
import { listInvitations } from "./lists";
import { RevealDialog } from "./RevealDialog";

type Invitation = Schemas["Invitation"];

const columns: Column<Invitation>[] = [
  { header: "Email", cell: ({ email }) => <TitleCell icon={<IconTile icon={Mail} />}>{email}</TitleCell> },
  rolesColumn,
  { header: "Expires", width: 120, cell: ({ expires_at }) => <Time at={expires_at} /> },
  actionsColumn(2, (invitation) => <Withdraw invitation={invitation} />),
];

/** Lists the open invitations, if there are any. */
export function Invitations() {
  const { data, error, refetch } = useQuery({
    queryKey: ["invitations"],
    queryFn: listInvitations,
  });
  if (!data?.length) {
    return error && <ErrorState error={error} onRetry={() => refetch()} />;
  }
  return (
    <Section title="Open invitations">
      <Table label="Open invitations" columns={columns} rows={data} rowKey={({ id }) => id} />
    </Section>
  );
}

function Withdraw({ invitation }: { invitation: Invitation }) {
  const { session, admin } = useAccess();
  const owned = projectsWith(session, "owner");
  if (!admin && !invitation.roles.every(({ project = "" }) => owned.includes(project))) {
    return null;
  }
  return (
    <DeleteButton
      verb="Withdraw"
      what={`the invitation of ${invitation.email}`}
      consequence="Its link stops working."
      stale={["invitations"]}
      remove={() => api.DELETE("/api/v1/invitations/{id}", { params: { path: { id: invitation.id } } })}
    />
  );
}

export function InviteDialog({ onClose }: { onClose: () => void }) {
  const { session, project } = useAccess();
  const owned = projectsWith(session, "owner");
  const [form, bind] = useFields({ email: "", roles: [grantOf("viewer", owned, project)] });
  const invite = useChange(["invitations"], () => body(api.POST("/api/v1/invitations", { body: form })));
  if (invite.data) {
    return (
      <RevealDialog
        title={`Send this link to ${invite.data.email}`}
        description="Toolroom sends no mail. The link works once, for seven days."
        label="Link"
        value={invite.data.url}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title="Invite someone"
      submitLabel="Create link"
      status={invite}
      onSubmit={invite.mutate}
      onClose={onClose}
    >
      <Field label="Email" name="email">
        <Input type="email" placeholder="name@example.com" {...bind("email")} />
      </Field>
      <GrantsField projectsFor={() => owned} {...bind("roles")} />
    </FormDialog>
  );
}
