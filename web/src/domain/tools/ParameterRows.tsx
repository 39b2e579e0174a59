import { Plus, X } from "lucide-react";
import { Button, IconButton } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Input } from "@/components/Input";
import { Select } from "@/components/Select";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { blankShape, hasRows, type Parameter, retype, type Shape, types } from "./parameters";
import styles from "./Tools.module.css";

type Props<Value> = { shape: Value; onChange: (shape: Value) => void };

/** The parameters of an object, and of the objects in it. */
export function ParameterRows<Value extends Shape>({ shape, onChange }: Props<Value>) {
  if (!hasRows(shape)) {
    return <p className={styles.hint}>This schema says more than rows can. Edit it in the JSON.</p>;
  }
  const set = (parameters: Parameter[]) => onChange({ ...shape, parameters });
  return (
    <div className={styles.rows}>
      {shape.parameters.map((parameter, i) => (
        <ParameterRow
          // biome-ignore lint/suspicious/noArrayIndexKey: a row's name changes as it is typed
          key={i}
          shape={parameter}
          onChange={(changed) => set(shape.parameters.with(i, changed))}
          onRemove={() => set(shape.parameters.toSpliced(i, 1))}
        />
      ))}
      <Button
        size="sm"
        icon={Plus}
        className={styles.add}
        onClick={() => set([...shape.parameters, { ...blankShape("string"), name: "", required: false }])}
      >
        Add parameter
      </Button>
    </div>
  );
}

function ParameterRow({ shape, onChange, onRemove }: Props<Parameter> & { onRemove: () => void }) {
  const set = (change: Partial<Parameter>) => onChange({ ...shape, ...change });
  const { items } = shape;
  const others = Object.keys(shape.extra);
  return (
    <fieldset aria-label={`Parameter ${shape.name}`} className={styles.parameter}>
      <div className={styles.parameterHead}>
        <Input
          mono
          aria-label="Parameter name"
          placeholder="name"
          value={shape.name}
          onValue={(name) => set({ name })}
        />
        {/* The key keeps what a removed row has remembered from passing to the next. */}
        <TypeSelect key={shape.name} label="Type" shape={shape} onChange={onChange} />
        <Checkbox label="Required" checked={shape.required} onChecked={(required) => set({ required })} />
        <IconButton size="sm" icon={X} label="Remove parameter" onClick={onRemove} />
      </div>
      <Input
        aria-label="Parameter description"
        placeholder="Description"
        value={shape.description}
        onValue={(description) => set({ description })}
      />
      {shape.type === "string" && shape.extra.enum === undefined && (
        <Input
          aria-label="Allowed values"
          placeholder="Allowed values, between commas (optional)"
          value={shape.choices}
          onValue={(choices) => set({ choices })}
        />
      )}
      {items && (
        <div className={styles.items}>
          A list of
          <TypeSelect label="Type of items" shape={items} onChange={(items) => set({ items })} />
        </div>
      )}
      {items?.type === "object" && <ParameterRows shape={items} onChange={(items) => set({ items })} />}
      {shape.type === "object" && <ParameterRows shape={shape} onChange={onChange} />}
      {others.length > 0 && <p className={styles.hint}>In the JSON: {others.join(", ")}</p>}
    </fieldset>
  );
}

function TypeSelect<Value extends Shape>({ label, shape, onChange }: Props<Value> & { label: string }) {
  const options = types.map((type) => ({ value: type, label: type }));
  const swap = useValuePerChoice<Shape["type"], Partial<Shape>>();
  function switchType(type: Shape["type"]) {
    const { choices, parameters, items, extra } = shape;
    onChange({
      ...retype(shape, type),
      ...swap({ choices, parameters, items, extra }, { from: shape.type, to: type }),
    });
  }

  return (
    <Select<Shape["type"]>
      aria-label={label}
      value={shape.type}
      options={shape.type ? options : [{ value: "", label: "other" }, ...options]}
      onValue={switchType}
    />
  );
}
