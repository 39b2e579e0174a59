import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { end } from "@/domain/pipelines/document";
import { useBuilder } from "../context";
import { connect, type Exit } from "../edits";
import { faultAt, pathOf } from "../faults";

type Props = { label: string; at: number; exit: Exit; target?: string };

/** Chooses where one of a node's ways leads, as dragging its edge does. */
export function TargetField({ label, at, exit, target = end }: Props) {
  const { pipeline, edit, faults } = useBuilder();
  const isFailure = exit === "on_fail";
  const others = pipeline.nodes.filter((_, i) => i !== at);
  const candidates = isFailure ? others.filter(({ kind }) => kind === "subtask") : others;
  const options = [
    ...candidates.map(({ id }) => ({ value: id, label: id })),
    { value: end, label: isFailure ? "Quarantine" : "End" },
  ];
  const member = typeof exit === "number" ? `branches[${exit}].next` : exit;
  return (
    <Field label={label} error={faultAt(faults, `${pathOf({ node: at })}.${member}`)}>
      <Select value={target} options={options} onValue={(id) => edit(connect(at, exit, id))} />
    </Field>
  );
}
