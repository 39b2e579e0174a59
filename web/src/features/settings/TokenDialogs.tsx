import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { useChange } from "@/api/useChange";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { useFields } from "@/components/useFields";
import { type Access, projectsWith, type Role, useAccess } from "@/session/access";
import type { Grant } from "@/session/grants";
import { firstGrant, GrantsField } from "./GrantsField";
import { RevealDialog } from "./RevealDialog";
import { TokenLimitsFields } from "./TokenLimitsFields";
import { changedLimits, formOf, newLimits } from "./tokenLimits";

/** Reports whether the person may set the limits of a token that has these roles. */
export function mayLimit({ admin, session }: Access, roles: Grant[]): boolean {
  const owned = projectsWith(session, "owner");
  return admin || (roles.length > 0 && roles.every(({ project = "" }) => owned.includes(project)));
}

export function CreateTokenDialog({ onClose }: { onClose: () => void }) {
  const { session, project } = useAccess();
  const projectsFor = (role: Role) => projectsWith(session, role);
  const usual = firstGrant(["runner", "viewer", "tasker", "reviewer"], projectsFor, project);
  const [form, bind] = useFields({ name: "", roles: [usual] });
  const [limits, bindLimit] = useFields(formOf());
  const create = useChange(["tokens"], async () =>
    body(api.POST("/api/v1/tokens", { body: { ...form, ...newLimits(limits) } })),
  );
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
      {projectsFor("owner").length > 0 && (
        <Disclosure summary="Limits">
          <TokenLimitsFields bind={bindLimit} />
        </Disclosure>
      )}
    </FormDialog>
  );
}

export function TokenLimitsDialog({ onClose, ...props }: { token: Schemas["Token"]; onClose: () => void }) {
  const [token] = useState(props.token); // as it was on opening, so that only what is edited here is sent
  const [limits, bind] = useFields(() => formOf(token));
  const params = { path: { ref: token.id } };
  const save = useChange(
    ["tokens"],
    async () => exactAPI.PATCH("/api/v1/tokens/{ref}", { params, body: changedLimits(limits, token) }),
    onClose,
  );
  return (
    <FormDialog
      title={`Limits of ${token.name}`}
      description="A change holds at once, for the tokens that it has made too."
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TokenLimitsFields bind={bind} />
    </FormDialog>
  );
}
