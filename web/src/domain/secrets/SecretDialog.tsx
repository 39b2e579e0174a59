import { queryOptions } from "@tanstack/react-query";
import { allItems, api, type Schemas } from "@/api/client";
import { useChange } from "@/api/useChange";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input, SecretInput } from "@/components/Input";
import { Textarea } from "@/components/Textarea";
import { useFields } from "@/components/useFields";
import { useProject } from "@/session/access";
import { SecretDependents } from "./SecretDependents";

export type Secret = Schemas["Secret"];

export function secretsQuery(project: string) {
  return queryOptions({
    queryKey: ["secrets", project, "all"],
    queryFn: () => allItems((page) => api.GET("/api/v1/secrets", { params: { query: { project, ...page } } })),
  });
}

type Props = {
  secret?: Secret;
  /** What a tool needs of it, which the form starts with. */
  wanted?: { name: string; origin: string };
  onClose: () => void;
};

/** Adds a secret to the current project, or edits `secret`. */
export function SecretDialog({ secret, wanted, onClose }: Props) {
  const query = { project: useProject() };
  const [form, bind] = useFields({
    name: (secret ?? wanted)?.name ?? "",
    value: "",
    origins: [...(secret?.origins ?? []), ...(wanted ? [wanted.origin] : [])].join("\n"),
  });
  const given = { value: form.value, origins: form.origins.split(/[\s,]+/).filter(Boolean) };
  const addsOrigin = given.origins.some((origin) => !secret?.origins.includes(origin));
  const dropsOrigin = secret?.origins.some((origin) => !given.origins.includes(origin));
  const valueHint = addsOrigin ? "Another origin takes the value again." : "Leave it blank to keep the stored value.";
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
      <Field label="Value" name="value" hint={secret && valueHint}>
        <SecretInput preview={secret?.preview} {...bind("value")} />
      </Field>
      <Field label="Origins" name="origins" hint="One on each line. The secret is never sent anywhere else.">
        <Textarea mono placeholder="https://api.example.com" {...bind("origins")} />
      </Field>
      {secret && dropsOrigin && (
        <SecretDependents id={secret.id} title="These send it, and fail if their origin is not listed" />
      )}
    </FormDialog>
  );
}
