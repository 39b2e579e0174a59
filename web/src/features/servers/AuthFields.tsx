import { Checkbox } from "@/components/Checkbox";
import { Disclosure } from "@/components/Disclosure";
import { Field, FieldRow } from "@/components/Field";
import { Input, SecretInput } from "@/components/Input";
import { optionsOf, Select } from "@/components/Select";
import { authTypes } from "./endpoint";
import { type FieldsProps, grantOf } from "./endpointForm";

const keyLocations = [
  { value: "header", label: "A header" },
  { value: "query", label: "The query" },
] as const;

const grants = [
  { value: "authorization_code", label: "An admin signs in" },
  { value: "client_credentials", label: "Client credentials" },
] as const;

const accounts = [
  { value: "shared", label: "One account for everyone" },
  { value: "own", label: "Each person's own account" },
] as const;

const sandboxes = [
  { value: "none", label: "In this server's sandbox" },
  { value: "api_key", label: "At E2B" },
] as const;

export function AuthFields(fields: FieldsProps) {
  const { form, bind } = fields;
  return (
    <>
      <Field label="Authentication" name="auth.type">
        <Select options={optionsOf(authTypes)} {...bind("authType")} />
      </Field>
      {form.authType !== "none" && <AccountField {...fields} />}
      {form.authType === "api_key" && <APIKeyFields {...fields} />}
      {form.authType === "bearer" && (
        <FieldRow>
          <SecretField label="Token" {...fields} />
          <Field label="Prefix" name="auth.prefix" optional>
            <Input mono placeholder="Bearer" {...bind("prefix")} />
          </Field>
        </FieldRow>
      )}
      {form.authType === "basic" && (
        <FieldRow>
          <Field
            label="Username"
            name="auth.username"
            optional={form.perPerson}
            hint={form.perPerson && "Leave it blank for each person to give their own."}
          >
            <Input {...bind("username")} />
          </Field>
          <SecretField label="Password" {...fields} />
        </FieldRow>
      )}
      {form.authType === "oauth" && <OAuthFields {...fields} />}
    </>
  );
}

function AccountField({ form, bind }: FieldsProps) {
  const how = form.authType === "oauth" ? "signs in for themselves" : "gives their own secret";
  const listing = form.kind === "mcp" ? " The tools are listed once an admin has connected." : "";
  const hint = `Each person ${how}, under Connections, and a run calls as the person who started it.${listing}`;
  return (
    <Field label="Calls are made with" name="auth.per_person" hint={form.perPerson && hint}>
      <Select
        options={accounts}
        value={form.perPerson ? "own" : "shared"}
        onValue={(account) => bind("perPerson").onValue(account === "own")}
      />
    </Field>
  );
}

/** The built-in endpoint's only credential is an E2B key, which also decides where code runs. */
export function SandboxFields(fields: FieldsProps) {
  return (
    <>
      <Field label="Run code" name="auth.type" hint="A server that was started with E2B_API_KEY uses E2B either way.">
        <Select options={sandboxes} {...fields.bind("authType")} />
      </Field>
      {fields.form.authType === "api_key" && <SecretField label="E2B API key" {...fields} />}
    </>
  );
}

function SecretField({ label, optional, stored, form, bind }: FieldsProps & { label: string; optional?: boolean }) {
  if (form.perPerson && form.authType !== "oauth") {
    return null;
  }
  const kept = (stored?.auth.type === "oauth") === (form.authType === "oauth");
  const removed = form.authType === "oauth" && form.removeSecret;
  const preview = kept && !removed ? stored?.auth.secret_preview : undefined;
  return (
    <Field
      label={label}
      name="auth.secret"
      optional={optional}
      hint={preview && "Leave it blank to keep the stored one."}
    >
      <SecretInput preview={preview} disabled={removed} {...bind("secret")} />
    </Field>
  );
}

function APIKeyFields(fields: FieldsProps) {
  const { form, bind } = fields;
  const inHeader = form.keyLocation === "header";
  return (
    <>
      <SecretField label="API key" {...fields} />
      <FieldRow>
        <Field label="Sent in">
          <Select options={keyLocations} {...bind("keyLocation")} />
        </Field>
        <Field label={inHeader ? "Header" : "Parameter"} name={`auth.${form.keyLocation}`}>
          <Input mono placeholder={inHeader ? "X-API-Key" : undefined} {...bind("keyName")} />
        </Field>
        <Field label="Prefix" name="auth.prefix" optional>
          <Input mono {...bind("prefix")} />
        </Field>
      </FieldRow>
    </>
  );
}

function OAuthFields(fields: FieldsProps) {
  const { stored, form, bind } = fields;
  const signsIn = grantOf(form) === "authorization_code";
  return (
    <Disclosure summary="Use your own OAuth client">
      <FieldRow>
        {!form.perPerson && (
          <Field label="Grant" name="auth.grant">
            <Select options={grants} {...bind("grant")} />
          </Field>
        )}
        <Field label="Scopes" name="auth.scope" optional>
          <Input mono {...bind("scope")} />
        </Field>
      </FieldRow>
      <FieldRow>
        <Field label="Client ID" name="auth.client_id" optional={signsIn}>
          <Input mono {...bind("clientID")} />
        </Field>
        <SecretField label="Client secret" optional={signsIn} {...fields} />
      </FieldRow>
      {stored?.auth.type === "oauth" && stored.auth.secret_preview && (
        <Checkbox
          label="Remove the stored secret"
          checked={form.removeSecret}
          onChecked={bind("removeSecret").onValue}
        />
      )}
      <FieldRow>
        {signsIn && (
          <Field label="Authorization URL" name="auth.authorization_url" optional>
            <Input mono placeholder="Discovered" {...bind("authorizationURL")} />
          </Field>
        )}
        <Field label="Token URL" name="auth.token_url" optional>
          <Input mono placeholder="Discovered" {...bind("tokenURL")} />
        </Field>
      </FieldRow>
      {signsIn && (
        <p className="muted">
          Register the client with the redirect URL <code>{location.origin}/oauth/callback</code>.
        </p>
      )}
    </Disclosure>
  );
}
