import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { peopleQuery } from "@/api/queries";
import { allQueries, useChange } from "@/api/useChange";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { FormDialog } from "@/components/FormDialog";
import { Section } from "@/components/Page";
import { Loaded } from "@/components/States";
import { actionsColumn, type Column, Table, TitleCell } from "@/components/Table";
import { Monogram } from "@/components/Tile";
import { Time } from "@/components/Time";
import { projectsWith, useAccess } from "@/session/access";
import { PersonDependents } from "./dependents";
import { GrantsField, rolesColumn } from "./GrantsField";
import { Invitations, InviteDialog } from "./Invitations";

type Person = Schemas["Person"];

const columns: Column<Person>[] = [
  {
    header: "Person",
    cell: ({ name, email }) => (
      <TitleCell icon={<Monogram name={name} round />} detail={email}>
        {name}
      </TitleCell>
    ),
  },
  rolesColumn,
  { header: "Joined", width: 120, cell: ({ created_at }) => <Time at={created_at} /> },
];

export function PeoplePage() {
  const { session, admin } = useAccess();
  const people = useQuery(peopleQuery);
  const invite = projectsWith(session, "owner").length > 0 && (
    <DialogButton label="Invite" icon={Plus} variant="primary">
      {(close) => <InviteDialog onClose={close} />}
    </DialogButton>
  );
  const actions = actionsColumn(2, (person: Person) => admin && <Actions person={person} />);
  return (
    <>
      <Section
        title="People"
        description={admin ? "Everyone with an account." : "The members of your projects."}
        actions={invite}
      >
        <Loaded query={people}>
          {(rows) => <Table label="People" columns={[...columns, actions]} rows={rows} rowKey={({ id }) => id} />}
        </Loaded>
      </Section>
      <Invitations />
    </>
  );
}

function Actions({ person }: { person: Person }) {
  return (
    <>
      <DialogButton iconOnly label="Edit roles" icon={Pencil}>
        {(close) => <RolesDialog person={person} onClose={close} />}
      </DialogButton>
      <DeleteButton
        verb="Remove"
        what={person.name}
        consequence="They are signed out, and their API tokens and open invitations stop working."
        stale={allQueries}
        remove={() => api.DELETE("/api/v1/people/{id}", { params: { path: { id: person.id } } })}
      >
        <PersonDependents person={person} />
      </DeleteButton>
    </>
  );
}

function RolesDialog({ person, onClose }: { person: Person; onClose: () => void }) {
  const { session } = useAccess();
  const [roles, setRoles] = useState(person.roles);
  const store = () => api.PUT("/api/v1/people/{id}/roles", { params: { path: { id: person.id } }, body: { roles } });
  const save = useChange(allQueries, store, onClose);
  return (
    <FormDialog
      title={`Roles of ${person.name}`}
      description="A role that you take away is taken from their API tokens too, and the invitations that needed it are withdrawn."
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <GrantsField projectsFor={() => projectsWith(session, "owner")} value={roles} onValue={setRoles} />
    </FormDialog>
  );
}
