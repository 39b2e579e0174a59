import { fieldError } from "@/api/problem";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { useFormError } from "@/components/Form";
import { Input } from "@/components/Input";
import { Switch } from "@/components/Switch";
import { Textarea } from "@/components/Textarea";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { useHolder } from "./holder";
import { ParameterRows } from "./ParameterRows";
import { RequestFields } from "./RequestFields";
import styles from "./Tools.module.css";
import { blankRequest, type ToolForm } from "./toolForm";

type Props = { form: ToolForm; onChange: (change: Partial<ToolForm>) => void };

/** The form of a tool, which ToolDialog shows beside its JSON. */
export function ToolFields({ form, onChange }: Props) {
  const { caller, hints } = useHolder();
  const parametersFault = fieldError(useFormError(), "definition.schema.parameters");
  const swap = useValuePerChoice<boolean, ToolForm["request"]>();
  function switchRequest(on: boolean) {
    const earlier = swap(form.request, { from: !on, to: on });
    onChange({ request: on ? (earlier ?? blankRequest) : undefined });
  }

  return (
    <>
      <Field label="Name" name="definition.schema.name">
        <Input mono placeholder="get_weather" value={form.name} onValue={(name) => onChange({ name })} />
      </Field>
      <Field label="Description" name="definition.schema.description">
        <Textarea
          placeholder={`What it does, and when ${caller} should call it`}
          value={form.description}
          onValue={(description) => onChange({ description })}
        />
      </Field>
      <fieldset className={styles.group} aria-invalid={parametersFault ? true : undefined} tabIndex={-1}>
        <legend>Parameters</legend>
        <ParameterRows shape={form.parameters} onChange={(parameters) => onChange({ parameters })} />
        {parametersFault && (
          <p role="alert" className={styles.fault}>
            {parametersFault}
          </p>
        )}
      </fieldset>
      <div className={styles.divided}>
        <Switch label="Send an HTTP request" checked={form.request !== undefined} onChecked={switchRequest} />
        <p className={styles.hint}>
          {form.request
            ? "Arguments that are not in the path go in the query of a GET, and in a JSON body otherwise."
            : hints.manual}
        </p>
      </div>
      {form.request && <RequestFields form={form} request={form.request} onChange={onChange} />}
      <Disclosure summary={form.maxResultBytes ? `Long results (${form.maxResultBytes} bytes)` : "Long results"}>
        <Field label="Max result bytes" name="max_result_bytes" hint={hints.resultBytes} optional>
          <Input
            inputMode="numeric"
            placeholder="Default"
            className={styles.third}
            value={form.maxResultBytes}
            onValue={(maxResultBytes) => onChange({ maxResultBytes })}
          />
        </Field>
      </Disclosure>
    </>
  );
}
