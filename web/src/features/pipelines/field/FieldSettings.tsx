import { Field, FieldRow } from "@/components/Field";
import { Input } from "@/components/Input";
import { optionsOf, Select } from "@/components/Select";
import { Switch } from "@/components/Switch";
import { type PipelineField, starterPrompt, takenNames } from "@/domain/pipelines/document";
import shared from "../Builder.module.css";
import { useBuilder } from "../context";
import { withSource, withType } from "../edits";
import { faultAt } from "../faults";
import { fieldTypes, sources } from "../labels";
import { NameField } from "../NameField";
import { renameValue } from "../rename";
import { switchField } from "../stash";
import type { FieldEditing } from "./editing";
import styles from "./Field.module.css";
import { StaticValue, TypeSettings } from "./TypeSettings";

export function FieldSettings(editing: FieldEditing) {
  const { field, change, faults } = editing;
  const { pipeline, edit, readOnly, model, published, stash } = useBuilder();

  function changeSource(source: PipelineField["source"]) {
    switchTo(withSource(field, source, starterPrompt(model, pipeline.inputs[0]?.name)));
  }

  function switchTo(next: PipelineField) {
    const restored = switchField(stash, field, next);
    change(() => restored);
  }

  const toggle = (member: "optional" | "editable" | "tool_history", label: string, hint: string) => (
    <div className={styles.toggle}>
      <Switch
        label={label}
        checked={field[member] ?? false}
        onChecked={(checked) => change((last) => ({ ...last, [member]: checked || undefined }))}
      />
      <span>{hint}</span>
    </div>
  );
  return (
    <fieldset disabled={readOnly} className={shared.fields}>
      <FieldRow>
        <NameField
          label="Name"
          name={field.name}
          taken={takenNames(pipeline)}
          error={faultAt(faults, "name")}
          onRename={(name) => edit(renameValue(field.name, name, published))}
        />
        <Field label="Label" optional>
          <Input
            placeholder={field.name}
            value={field.label ?? ""}
            onValue={(label) => change((last) => ({ ...last, label: label || undefined }))}
          />
        </Field>
      </FieldRow>
      <FieldRow>
        <Field label="Source" error={faultAt(faults, "source")}>
          <Select value={field.source} options={optionsOf(sources)} onValue={changeSource} />
        </Field>
        <Field label="Type" error={faultAt(faults, "type")}>
          <Select
            value={field.type}
            options={optionsOf(fieldTypes)}
            onValue={(type) => switchTo(withType(field, type))}
          />
        </Field>
      </FieldRow>
      <TypeSettings {...editing} />
      {field.source === "static" && <StaticValue key={field.type} {...editing} />}
      <div className={styles.toggles}>
        {toggle("optional", "Optional", "It may be left empty.")}
        {field.source === "llm" && toggle("editable", "Editable", "Whoever sees it may correct it.")}
        {field.source === "llm" && toggle("tool_history", "Tool History", "Taskers and reviewers see its calls.")}
      </div>
      {field.tool_history && published.includes(field.name) && (
        <p className="muted">
          Values that were generated without Tool History show no calls. To show theirs, publish, move those tasks, and
          then choose Generate again in the Tasks tab.
        </p>
      )}
    </fieldset>
  );
}
