import { Checkbox } from "@/components/Checkbox";
import { Disclosure } from "@/components/Disclosure";
import { Field, FieldRow } from "@/components/Field";
import { Input, SecretInput } from "@/components/Input";
import { RowsField } from "@/components/RowsField";
import { optionsOf, Select } from "@/components/Select";
import { useAccess } from "@/session/access";
import { approvals } from "./endpoint";
import type { FieldsProps } from "./endpointForm";
import styles from "./Servers.module.css";

export function AdvancedFields(fields: FieldsProps) {
  const { stored, bind } = fields;
  const remote = stored?.kind !== "platform";
  const holdChanges = bind("holdChanges");
  return (
    <Disclosure summary="Advanced">
      {remote && <HeadersField {...fields} />}
      <ProjectsField {...bind("projects")} />
      <Field label="Ask for approval" name="approval" hint="A binding can ask for more, but not for less.">
        <Select options={optionsOf(approvals)} {...bind("approval")} />
      </Field>
      <Checkbox
        label="Hold changes of its tools until an admin accepts them"
        checked={holdChanges.value}
        onChecked={holdChanges.onValue}
      />
      <FieldRow>
        {remote && (
          <Field label="Timeout (ms)" name="timeout_ms">
            <Input inputMode="numeric" placeholder="Default" {...bind("timeout")} />
          </Field>
        )}
        <Field label="Calls at once" name="max_concurrency">
          <Input inputMode="numeric" placeholder="No limit" {...bind("maxConcurrency")} />
        </Field>
        <Field label="Calls per minute" name="requests_per_minute">
          <Input inputMode="numeric" placeholder="No limit" {...bind("requestsPerMinute")} />
        </Field>
      </FieldRow>
    </Disclosure>
  );
}

function HeadersField({ stored, bind }: FieldsProps) {
  const previews = new Map(Object.entries(stored?.headers ?? {}));
  return (
    <RowsField
      label="Headers"
      hint="Sent with every request. Their values are kept secret."
      noun="header"
      columns="1fr 1fr"
      blank={{ name: "", value: "" }}
      {...bind("headers")}
    >
      {({ name, value }, change, i) => (
        <>
          <Field label="Header name" name={`headers[${i}]`} hideLabel>
            <Input mono placeholder="Name" value={name} onValue={(name) => change({ name })} />
          </Field>
          <Field label="Header value" name={`headers.${name.trim()}`} hideLabel>
            <SecretInput preview={previews.get(name) ?? "Value"} value={value} onValue={(value) => change({ value })} />
          </Field>
        </>
      )}
    </RowsField>
  );
}

function ProjectsField({ value: chosen, onValue }: { value: string[]; onValue: (projects: string[]) => void }) {
  const { projects } = useAccess().session;
  return (
    <fieldset className={styles.projects}>
      <legend>Limit to projects</legend>
      {projects.map(({ name }) => (
        <Checkbox
          key={name}
          label={name}
          checked={chosen.includes(name)}
          onChecked={(checked) => onValue(checked ? [...chosen, name] : chosen.filter((other) => other !== name))}
        />
      ))}
      <p>With none ticked, every project may bind it.</p>
    </fieldset>
  );
}
