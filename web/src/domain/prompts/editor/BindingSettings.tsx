import { asText } from "@/api/json";
import { Field } from "@/components/Field";
import { facts } from "@/components/format";
import { NumberInput } from "@/components/NumberInput";
import { useHolder } from "@/domain/tools/holder";
import type { Binding } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { SettingsDisclosure } from "./SettingsDisclosure";
import { SwitchField } from "./SwitchField";

type Props = { binding: Binding; path: string; onChange: (change: Partial<Binding>) => void };

/** The settings of a binding that only large or long tasks need. */
export function BindingSettings({ binding: { search, from_code, max_result_bytes }, path, onChange }: Props) {
  const { readOnly } = useEditing();
  const { hints } = useHolder();
  const summary = facts(
    search && "search",
    from_code && "from code",
    max_result_bytes !== undefined && `max result bytes ${asText(max_result_bytes)}`,
  );
  return (
    <SettingsDisclosure title="Binding settings" summary={summary}>
      <fieldset disabled={readOnly} className={styles.bindingFields}>
        <SwitchField
          label="Search"
          name={`${path}.search`}
          hint={hints.search}
          checked={search === true}
          onChecked={(on) => onChange({ search: on || undefined })}
        />
        <SwitchField
          label="Call from code"
          name={`${path}.from_code`}
          hint={hints.fromCode}
          checked={from_code === true}
          onChecked={(on) => onChange({ from_code: on || undefined })}
        />
        <Field label="Max result bytes" name={`${path}.max_result_bytes`} hint={hints.resultBytes}>
          <NumberInput
            inputMode="numeric"
            value={max_result_bytes}
            onNumber={(bytes) => onChange({ max_result_bytes: bytes })}
          />
        </Field>
      </fieldset>
    </SettingsDisclosure>
  );
}
