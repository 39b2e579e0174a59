import { Checkbox } from "@/components/Checkbox";
import { Field, FieldRow } from "@/components/Field";
import { Input } from "@/components/Input";
import { Select } from "@/components/Select";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { useHolder } from "./holder";
import { MarkFields } from "./MarkFields";
import { PairRows } from "./PairRows";
import { SecretWarnings } from "./SecretWarnings";
import styles from "./Tools.module.css";
import { defaultRetry, type RequestForm, requestParts, type ToolForm } from "./toolForm";

const methods = ["get", "post", "put", "patch", "delete"].map((value) => ({ value, label: value.toUpperCase() }));

const retryFields = [
  ["maxAttempts", "Max attempts"],
  ["initialDelay", "Initial delay (ms)"],
  ["exponentialFactor", "Backoff factor"],
] as const;

type Props = { form: ToolForm; request: RequestForm; onChange: (change: Partial<ToolForm>) => void };

/** The part of a tool's form for its HTTP request, with how it is approved and retried. */
export function RequestFields({ form, request, onChange }: Props) {
  const { caller } = useHolder();
  const set = (change: Partial<RequestForm>) => onChange({ request: { ...request, ...change } });
  const { retry } = request;
  const isGet = request.method === "get";
  const swap = useValuePerChoice<boolean, RequestForm["retry"]>();
  function switchRetry(on: boolean) {
    const earlier = swap(retry, { from: !on, to: on });
    set({ retry: on ? (earlier ?? defaultRetry) : undefined });
  }

  return (
    <>
      <div className={styles.address}>
        <Field label="Method" name="request.method">
          <Select value={request.method} options={methods} onValue={(method) => set({ method })} />
        </Field>
        <Field label="URL" name="request.url" hint="Put a required argument in the path with braces: /orders/{id}">
          <Input
            mono
            placeholder="https://api.example.com/weather"
            value={request.url}
            onValue={(url) => set({ url })}
          />
        </Field>
      </div>
      <PairRows
        legend="Headers"
        noun="Header"
        name="request.headers"
        hint="A key typed here or in the URL is stored as a secret. Use a saved one as {{secrets.NAME}}."
        pairs={request.headers}
        onChange={(headers) => set({ headers })}
      />
      <SecretWarnings request={request} />
      <MarkFields
        name="request.marks"
        hint={`A value that is named like a key, or looks like one, becomes a secret. A plain one is shown to viewers, and to ${caller} if the backend sends it back.`}
        parts={requestParts(request)}
        value={request.marks}
        onValue={(marks) => set({ marks })}
      />
      <div className={styles.checks}>
        <Checkbox
          label="Each call needs approval"
          checked={form.approval}
          onChecked={(approval) => onChange({ approval })}
        />
        <Checkbox
          label="It only reads"
          checked={form.readOnly ?? isGet}
          onChecked={(reads) => onChange({ readOnly: reads === isGet ? undefined : reads })}
        />
        <Checkbox
          label="Sending it twice is safe"
          checked={form.idempotent}
          onChecked={(idempotent) => onChange({ idempotent })}
        />
        <Checkbox label="Retry on a schedule" checked={retry !== undefined} onChecked={switchRetry} />
      </div>
      {retry && (
        <FieldRow>
          {retryFields.map(([key, label]) => (
            <Field key={key} label={label} name={`request.retry.${key}`}>
              <Input
                inputMode="decimal"
                placeholder={defaultRetry[key]}
                value={retry[key]}
                onValue={(text) => set({ retry: { ...retry, [key]: text } })}
              />
            </Field>
          ))}
        </FieldRow>
      )}
      <Field label="Timeout (ms)" name="timeout_ms" optional className={styles.third}>
        <Input
          inputMode="numeric"
          placeholder="Default"
          value={form.timeout}
          onValue={(timeout) => onChange({ timeout })}
        />
      </Field>
    </>
  );
}
