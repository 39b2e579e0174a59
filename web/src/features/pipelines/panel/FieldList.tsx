import { ArrowUp, Plus } from "lucide-react";
import { Button, IconButton } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { optionsOf } from "@/components/Select";
import {
  freeName,
  type PipelineField,
  type PipelineNode,
  starterPrompt,
  takenNames,
} from "@/domain/pipelines/document";
import { useBuilder } from "../context";
import { editFields, withSource } from "../edits";
import { faultAt, faultsUnder, pathOf } from "../faults";
import { fieldTypes, sources } from "../labels";
import { Item } from "./Item";
import styles from "./Panel.module.css";

export function FieldList({ node: { fields = [] }, at }: { node: PipelineNode; at: number }) {
  const { pipeline, edit, faults, readOnly, open, model } = useBuilder();
  const own = faultsUnder(faults, `${pathOf({ node: at })}.fields`).filter(({ location }) => location === "");

  function add(source: PipelineField["source"]) {
    const name = freeName(sources[source].stem, takenNames(pipeline));
    const blank: PipelineField = { name, type: source === "llm" ? "long_text" : "short_text", source };
    edit(
      editFields(at, (last) => [...last, withSource(blank, source, starterPrompt(model, pipeline.inputs[0]?.name))]),
    );
    open({ node: at, field: fields.length });
  }

  function moveUp(field: PipelineField, i: number) {
    edit(editFields(at, (last) => last.toSpliced(i, 1).toSpliced(i - 1, 0, field)));
  }

  const trigger = (
    <Button size="sm" icon={Plus}>
      Add field
    </Button>
  );
  return (
    <div className={styles.group}>
      <h3>Fields</h3>
      <ul className={styles.items}>
        {fields.map((field, i) => (
          <Item
            key={field.name}
            icon={sources[field.source].icon}
            name={field.name}
            about={`${sources[field.source].label} · ${fieldTypes[field.type].label}`}
            fault={faultAt(faults, pathOf({ node: at, field: i }))}
            onOpen={() => open({ node: at, field: i })}
          >
            {!readOnly && i > 0 && (
              <IconButton size="sm" icon={ArrowUp} label={`Move ${field.name} up`} onClick={() => moveUp(field, i)} />
            )}
          </Item>
        ))}
      </ul>
      {own.length > 0 && <p className={styles.fault}>{faultAt(own, "")}</p>}
      {!readOnly && (
        <Menu align="start" trigger={trigger}>
          {optionsOf(sources).map(({ value }) => (
            <MenuItem key={value} icon={sources[value].icon} onSelect={() => add(value)}>
              {sources[value].noun}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}
