import { Field } from "@/components/Field";
import { RowsField } from "@/components/RowsField";
import { optionsOf, Select } from "@/components/Select";
import type { Column } from "@/components/Table";
import { type Role, useAccess } from "@/session/access";
import { describeGrants, type Grant, roles } from "@/session/grants";

type Props = {
  /** Returns the projects in which a role may be given. */
  projectsFor: (role: Role) => string[];
  value: Grant[];
  onValue: (grants: Grant[]) => void;
};

/** Returns a grant of a role: in the preferred project, if it may be given there. */
export function grantOf(role: Role, projects: string[], preferred = ""): Grant {
  if (role === "admin") {
    return { role, project: undefined };
  }
  return { role, project: projects.includes(preferred) ? preferred : projects[0] };
}

/** Returns a grant of the first of some roles that may be given anywhere. */
export function firstGrant(choices: Role[], projectsFor: Props["projectsFor"], preferred: string): Grant {
  const role = choices.find((role) => projectsFor(role).length > 0) ?? "viewer";
  return grantOf(role, projectsFor(role), preferred);
}

/** Edits the roles of a person, an invitation or a token. It offers only those that the current person may give. */
export function GrantsField({ projectsFor, ...rows }: Props) {
  const { admin, project: current } = useAccess();
  const options = optionsOf(roles).filter(({ value }) => (value === "admin" ? admin : projectsFor(value).length > 0));
  return (
    <RowsField
      label="Roles"
      noun="role"
      columns="1fr 1fr"
      blank={firstGrant(["viewer", "runner", "tasker", "reviewer"], projectsFor, current)}
      {...rows}
    >
      {({ role, project }, change, i) => (
        <>
          <Field label="Role" name={`roles[${i}]`} hint={roles[role].may} hideLabel>
            <Select
              options={options}
              value={role}
              onValue={(role) => change(grantOf(role, projectsFor(role), project ?? current))}
            />
          </Field>
          <Select
            aria-label="Project"
            disabled={!project}
            options={
              project
                ? projectsFor(role).map((name) => ({ value: name, label: name }))
                : [{ value: "", label: "All projects" }]
            }
            value={project ?? ""}
            onValue={(project) => change({ project })}
          />
        </>
      )}
    </RowsField>
  );
}

export const rolesColumn: Column<{ roles: Grant[] }> = {
  header: "Roles",
  cell: (holder) => <span title={describeGrants(holder.roles)}>{describeGrants(holder.roles)}</span>,
};
