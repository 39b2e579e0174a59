import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { useChange } from "@/api/useChange";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Segmented } from "@/components/Segmented";
import { Textarea } from "@/components/Textarea";
import { useFields } from "@/components/useFields";
import { MarkFields } from "@/domain/tools/MarkFields";
import { AdvancedFields } from "./AdvancedFields";
import { AuthFields, SandboxFields } from "./AuthFields";
import { type Endpoint, endpointsKey, getEndpoint, patchEndpoint } from "./endpoint";
import { endpointForm, endpointParts, endpointPatch, endpointRequest, type FieldsProps } from "./endpointForm";
import { describeLostLogins } from "./lostLogins";
import styles from "./Servers.module.css";
import { CutOffDialog, cutOffBy, type Use } from "./Uses";

const kindOptions = [
  { value: "mcp", label: "MCP server" },
  { value: "http", label: "HTTP API (OpenAPI)" },
] as const;

type Props = { endpoint?: Endpoint; onSaved: (endpoint: Endpoint) => void; onClose: () => void };

/** Adds an endpoint, or edits `endpoint`. A change that would break a binding, or end logins, is confirmed first. */
export function EndpointDialog({ endpoint, onSaved, onClose }: Props) {
  const [stored] = useState(endpoint);
  const [form, bind] = useFields(() => endpointForm(stored));
  const [losses, setLosses] = useState<Losses>();

  /** Returns nothing if the change has to be confirmed first. */
  async function store(confirmed: boolean): Promise<Endpoint | undefined> {
    if (!stored) {
      return body(api.POST("/api/v1/endpoints", { body: endpointRequest(form) }));
    }
    const patch = endpointPatch(stored, form);
    const losses = confirmed ? undefined : await lossesBy(stored, patch);
    setLosses(losses);
    return losses ? undefined : patchEndpoint(stored, patch);
  }
  const save = useChange(endpointsKey, store, (saved) => {
    if (saved) {
      onClose();
      onSaved(saved);
    }
  });
  const fields = { stored, form, bind };
  return (
    <FormDialog
      title={stored ? `Edit ${stored.name}` : "Add Tool Endpoint"}
      description={!stored && "Toolroom connects to it, and discovers its tools."}
      submitLabel={stored ? "Save" : "Add endpoint"}
      status={save}
      onSubmit={() => save.mutate(false)}
      onClose={onClose}
    >
      {!stored && <Segmented label="Type" options={kindOptions} {...bind("kind")} />}
      {stored?.kind === "platform" ? <SandboxFields {...fields} /> : <RemoteFields {...fields} />}
      <AdvancedFields {...fields} />
      {stored && losses && (
        <CutOffDialog
          title={`Save ${stored.name}?`}
          description={losses.description}
          submitLabel="Save anyway"
          uses={losses.uses}
          onSubmit={() => save.mutate(true)}
          onClose={() => setLosses(undefined)}
        />
      )}
    </FormDialog>
  );
}

type Losses = { description: string; uses: Use[] };

/** Returns what an edit would cost, if anything. */
async function lossesBy(stored: Endpoint, patch: Schemas["EndpointPatch"]): Promise<Losses | undefined> {
  // People may have connected since the dialog opened.
  const logins = describeLostLogins(stored.auth.per_person ? await getEndpoint(stored.id) : stored, patch);
  const uses = await cutOffBy(stored, patch);
  const bindings = uses.length > 0 && "A binding of its old name, or in a project that is left out, stops working.";
  const description = [logins, bindings].filter(Boolean).join(" ");
  return description ? { description, uses } : undefined;
}

function RemoteFields(fields: FieldsProps) {
  const { stored, form, bind } = fields;
  const renamed = stored && form.name.trim() !== stored.name;
  return (
    <>
      <Field
        label="Name"
        name="name"
        hint={renamed && "Prompts and toolsets that bind the old name cannot use it until they bind the new one."}
      >
        <Input autoFocus placeholder="What prompts call it" {...bind("name")} />
      </Field>
      {form.kind === "mcp" ? (
        <Field label="Server URL" name="url" hint={keptKeyHint(form.url)}>
          <Input mono placeholder="https://mcp.example.com/mcp" {...bind("url")} />
        </Field>
      ) : (
        <SpecFields {...fields} />
      )}
      <AuthFields {...fields} />
      <MarkFields
        name="marks"
        hint="Headers are kept secret, and so is a part of a URL that looks like a key. A plain value is shown to admins, and to the model if the server sends it back."
        parts={endpointParts(form, stored)}
        {...bind("marks")}
      />
    </>
  );
}

function keptKeyHint(url: string): string | undefined {
  return url.includes("[redacted]") ? "Leave [redacted] to keep the stored key, or type another over it." : undefined;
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
          <Field label="OpenAPI document" name={names} hint={keptKeyHint(form.specURL)}>
            <Input mono placeholder="https://api.example.com/openapi.json" {...bind("specURL")} />
          </Field>
        ) : (
          <Field
            label="OpenAPI document"
            name={names}
            hint={stored && !stored.spec_url && "Leave it blank to keep the present one."}
          >
            <Textarea mono rows={6} wrap="off" placeholder="JSON or YAML" {...bind("spec")} />
          </Field>
        )}
      </div>
      <Field
        label="Base URL"
        name="url"
        optional
        hint={keptKeyHint(form.url) ?? "Where calls go. Leave it blank for the server that the document names."}
      >
        <Input mono placeholder={stored?.url_from_spec ? stored.url : "The document's server"} {...bind("url")} />
      </Field>
    </>
  );
}
