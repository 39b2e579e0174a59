import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { Input } from "@/components/Input";
import { RowsField } from "@/components/RowsField";
import { optionsOf, Select } from "@/components/Select";
import { Textarea } from "@/components/Textarea";
import { freeName, type Pipeline, type PipelineInput, takenNames } from "@/domain/pipelines/document";
import shared from "../Builder.module.css";
import { useBuilder } from "../context";
import { startAt } from "../edits";
import { faultAt, pathOf } from "../faults";
import { inputTypes, kinds } from "../labels";
import { NameField } from "../NameField";
import { Pane } from "../Pane";
import { renameValue } from "../rename";
import { Item } from "./Item";
import styles from "./Panel.module.css";

export function PipelinePanel({ isNew }: { isNew: boolean }) {
  const { pipeline, edit, faults, readOnly, open } = useBuilder();
  const set = (change: Partial<Pipeline>) => edit((last) => ({ ...last, ...change }));
  return (
    <Pane label="Pipeline settings" title="Pipeline">
      <div className={shared.scroller}>
        <fieldset disabled={readOnly} className={shared.fields}>
          {isNew && (
            <Field label="Name" error={faultAt(faults, "name")}>
              <Input placeholder="order-replies" value={pipeline.name} onValue={(name) => set({ name })} />
            </Field>
          )}
          <Field label="Description" optional>
            <Textarea value={pipeline.description ?? ""} onValue={(text) => set({ description: text || undefined })} />
          </Field>
          <Inputs onChange={(inputs) => set({ inputs })} />
        </fieldset>
        <div className={shared.fields}>
          <div className={styles.group}>
            <h3>Nodes</h3>
            <ul className={styles.items}>
              {pipeline.nodes.map(({ id, kind, title }, node) => (
                <Item
                  key={id}
                  icon={kinds[kind].icon}
                  name={id}
                  about={title ?? kinds[kind].label}
                  fault={faultAt(faults, pathOf({ node }))}
                  onOpen={() => open({ node })}
                />
              ))}
            </ul>
          </div>
          <Field label="Tasks start at">
            <Select
              disabled={readOnly}
              value={pipeline.nodes[0]?.id ?? ""}
              options={pipeline.nodes.map(({ id }) => ({ value: id, label: id }))}
              onValue={(id) => edit(startAt(id))}
            />
          </Field>
        </div>
      </div>
    </Pane>
  );
}

const fileHint = " A file goes in the sandbox of each field that has run_code, and its variable gives its name.";

function Inputs({ onChange }: { onChange: (inputs: PipelineInput[]) => void }) {
  const { pipeline, edit, faults, published } = useBuilder();
  const taken = takenNames(pipeline);
  const hasFile = pipeline.inputs.some(({ type }) => type === "file");
  return (
    <RowsField<PipelineInput>
      label="Inputs"
      hint={`The columns of the rows that you will upload.${hasFile ? fileHint : ""}`}
      noun="input"
      columns="minmax(0, 1fr) 104px 48px"
      headings={["Name", "Type", "Optional"]}
      blank={{ name: freeName("input", taken) }}
      value={pipeline.inputs}
      onValue={onChange}
    >
      {({ name, type = "text", optional = false }, change, i) => (
        <>
          <NameField
            hideLabel
            label={`Name of input ${i + 1}`}
            name={name}
            taken={taken}
            error={faultAt(faults, `inputs[${i}]`)}
            onRename={(to) => edit(renameValue(name, to, published))}
          />
          <Select
            aria-label={`Type of ${name}`}
            value={type}
            options={optionsOf(inputTypes)}
            onValue={(type) => change({ type: type === "text" ? undefined : type })}
          />
          <div className={styles.centred}>
            <Checkbox
              hideLabel
              label={`${name} is optional`}
              checked={optional}
              onChecked={(checked) => change({ optional: checked || undefined })}
            />
          </div>
        </>
      )}
    </RowsField>
  );
}
