import { useState } from "react";
import { api, body } from "@/api/client";
import { useChange } from "@/api/useChange";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Segmented } from "@/components/Segmented";
import { Textarea } from "@/components/Textarea";
import { type Bind, useFields } from "@/components/useFields";
import { AdvancedFields } from "./AdvancedFields";
import { AuthFields, SandboxFields } from "./AuthFields";
import { type Endpoint, endpointsKey, patchEndpoint } from "./endpoint";
import { type EndpointForm, endpointDraft, endpointForm, endpointPatch } from "./endpointForm";
import styles from "./Servers.module.css";

/** What each part of the form is given. `stored` is absent for a new endpoint. */
export type FieldsProps = { stored?: Endpoint; form: EndpointForm; bind: Bind<EndpointForm> };

const kindOptions = [
  { value: "mcp", label: "MCP server" },
  { value: "http", label: "HTTP API (OpenAPI)" },
] as const;

type Props = { endpoint?: Endpoint; onSaved: (endpoint: Endpoint) => void; onClose: () => void };

export function EndpointDialog({ endpoint, onSaved, onClose }: Props) {
  const [stored] = useState(endpoint);
  const [form, bind] = useFields(() => endpointForm(stored));
  const store = () =>
    stored
      ? patchEndpoint(stored, endpointPatch(stored, form))
      : body(api.POST("/api/v1/endpoints", { body: endpointDraft(form) }));
  const save = useChange(endpointsKey, store, (saved) => {
    onClose();
    onSaved(saved);
  });
  const fields = { stored, form, bind };
  return (
    <FormDialog
      title={stored ? `Edit ${stored.name}` : "Add Tool Endpoint"}
      description={!stored && "Toolroom connects to it, and discovers its tools."}
      submitLabel={stored ? "Save" : "Add endpoint"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!stored && <Segmented label="Type" options={kindOptions} {...bind("kind")} />}
      {stored?.kind === "platform" ? <SandboxFields {...fields} /> : <RemoteFields {...fields} />}
      <AdvancedFields {...fields} />
    </FormDialog>
  );
}

function RemoteFields(fields: FieldsProps) {
  const { stored, form, bind } = fields;
  const renamed = stored && form.name.trim() !== stored.name;
  return (
    <>
      <Field
        label="Name"
        name="name"
        hint={renamed && "Prompts that bind the old name cannot run until they bind the new one."}
      >
        <Input autoFocus placeholder="What prompts call it" {...bind("name")} />
      </Field>
      {form.kind === "mcp" ? (
        <Field label="Server URL" name="url">
          <Input mono placeholder="https://mcp.example.com/mcp" {...bind("url")} />
        </Field>
      ) : (
        <SpecFields {...fields} />
      )}
      <AuthFields {...fields} />
    </>
  );
}

const specSources = [
  { value: "url", label: "From a URL" },
  { value: "text", label: "Paste" },
] as const;

function SpecFields({ stored, form, bind }: FieldsProps) {
  // The server names spec for a fault of the document, wherever that came from.
  const names = ["spec", "spec_url"];
  return (
    <>
      <div className={styles.spec}>
        <Segmented label="Source of the document" options={specSources} {...bind("specSource")} />
        {form.specSource === "url" ? (
          <Field label="OpenAPI document" name={names}>
            <Input mono placeholder="https://api.example.com/openapi.json" {...bind("specURL")} />
          </Field>
        ) : (
          <Field label="OpenAPI document" name={names} hint={stored && "Leave it blank to keep the present one."}>
            <Textarea mono rows={6} wrap="off" placeholder="JSON or YAML" {...bind("spec")} />
          </Field>
        )}
      </div>
      <Field label="Base URL" name="url" optional hint="Where calls go, in place of the document's servers.">
        <Input mono placeholder="https://api.example.com" {...bind("url")} />
      </Field>
    </>
  );
}
