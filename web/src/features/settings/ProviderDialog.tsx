import { useState } from "react";
import { api, body } from "@/api/client";
import { providersQuery } from "@/api/queries";
import { useChange } from "@/api/useChange";
import { Checkbox } from "@/components/Checkbox";
import { Disclosure } from "@/components/Disclosure";
import { Field, FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input, SecretInput } from "@/components/Input";
import { Notice } from "@/components/Notice";
import { optionsOf, Select } from "@/components/Select";
import { type Bind, useFields } from "@/components/useFields";
import { ModelsField, PricesField } from "./ModelFields";
import { kinds, type Provider, type ProviderForm, providerForm, providerPatch, providerRequest } from "./providerForm";

export function ProviderDialog({ provider: latest, onClose }: { provider?: Provider; onClose: () => void }) {
  const [provider] = useState(latest);
  const [form, bind] = useFields(() => providerForm(provider));
  const save = useChange(providersQuery.queryKey, () => store(form, provider), onClose);
  return (
    <FormDialog
      size="lg"
      title={provider ? `Edit ${provider.name}` : "Add provider"}
      submitLabel={provider ? "Save" : "Add provider"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {provider && provider.source !== "api" ? (
        <Notice>Only the prices, models and limits of this provider can be changed here.</Notice>
      ) : (
        <ConnectionFields provider={provider} form={form} bind={bind} />
      )}
      <PricesField {...bind("prices")} />
      <ModelsField {...bind("models")} />
      <Disclosure summary="Limits">
        <FieldRow>
          <Field label="Requests at once" name="max_concurrency">
            <Input inputMode="numeric" placeholder="No limit" {...bind("maxConcurrency")} />
          </Field>
          <Field label="Requests per minute" name="requests_per_minute">
            <Input inputMode="numeric" placeholder="No limit" {...bind("requestsPerMinute")} />
          </Field>
          <Field label="Tools per request" name="max_tools">
            <Input inputMode="numeric" placeholder="The API's limit" {...bind("maxTools")} />
          </Field>
        </FieldRow>
      </Disclosure>
    </FormDialog>
  );
}

function store(form: ProviderForm, provider?: Provider) {
  if (!provider) {
    return body(api.POST("/api/v1/providers", { body: providerRequest(form) }));
  }
  const params = { path: { ref: provider.id } };
  return body(api.PATCH("/api/v1/providers/{ref}", { params, body: providerPatch(provider, form) }));
}

type ConnectionProps = { provider?: Provider; form: ProviderForm; bind: Bind<ProviderForm> };

function ConnectionFields({ provider, form, bind }: ConnectionProps) {
  const kind = kinds[form.kind];
  return (
    <>
      <FieldRow>
        <Field label="Kind" name="kind">
          <Select options={optionsOf(kinds)} {...bind("kind")} />
        </Field>
        <Field label="Name" name="name" hint={`Models are named ${form.name || kind.name}/model-id.`}>
          <Input placeholder={kind.name} disabled={Boolean(provider)} {...bind("name")} />
        </Field>
      </FieldRow>
      <Field
        label="API key"
        name="api_key"
        hint={provider?.api_key_preview && !form.removeKey ? "Leave it blank to keep the stored key." : undefined}
      >
        <SecretInput preview={provider?.api_key_preview} disabled={form.removeKey} {...bind("apiKey")} />
      </Field>
      {provider?.api_key_preview && (
        <Checkbox label="Remove the stored key" checked={form.removeKey} onChecked={bind("removeKey").onValue} />
      )}
      <Field label="Base URL" name="base_url" optional>
        <Input mono placeholder={kind.baseURL} {...bind("baseURL")} />
      </Field>
    </>
  );
}
