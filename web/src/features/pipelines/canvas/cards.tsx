import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { CircleAlert, Flag, Table2, Wrench } from "lucide-react";
import { count, facts } from "@/components/format";
import type { Branch, PipelineField, PipelineNode } from "@/domain/pipelines/document";
import { useBuilder } from "../context";
import { faultsUnder, pathOf } from "../faults";
import { fieldTypes, kinds, sources } from "../labels";
import styles from "./Canvas.module.css";
import { mostFieldsShown } from "./layout";

export type Card = Node<{ node?: PipelineNode; at?: number }>;

function StartCard({ isConnectable }: NodeProps<Card>) {
  const { inputs } = useBuilder().pipeline;
  return (
    <div className={styles.terminal}>
      <Table2 aria-hidden />
      <span className="truncate">{inputs.map(({ name }) => name).join(", ") || "No inputs"}</span>
      <Handle id="next" type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}

function EndCard() {
  return (
    <div className={styles.terminal}>
      <Handle id="in" type="target" position={Position.Top} isConnectableStart={false} />
      <Flag aria-hidden />
      End
    </div>
  );
}

function NodeCard({ data: { node, at }, isConnectable }: NodeProps<Card>) {
  const faults = faultsUnder(useBuilder().faults, pathOf({ node: at }));
  if (!node) {
    return null;
  }
  const { id, kind, title, fields = [], branches = [] } = node;
  const Icon = kinds[kind].icon;
  const isFaulty = (path: string) => faultsUnder(faults, path).length > 0 || undefined;
  const exit = (id: string, position: Position) => (
    <Handle id={id} type="source" position={position} isConnectable={isConnectable} />
  );
  return (
    <div className={styles.card} data-faulty={faults.length > 0 || undefined}>
      <Handle id="in" type="target" position={Position.Top} isConnectableStart={false} />
      <div className={styles.title}>
        <Icon aria-hidden />
        <strong className="truncate">{title ?? id}</strong>
        {faults.length > 0 ? (
          <span className={styles.faults} title={faults.map(({ message }) => message).join("\n")}>
            <CircleAlert aria-hidden size={13} />
            {count(faults.length, "fault")}
          </span>
        ) : (
          <span>{kinds[kind].label}</span>
        )}
        {kind === "subtask" && (
          <Handle id="rework" type="target" position={Position.Right} isConnectableStart={false} />
        )}
        {kind === "review" && exit("on_fail", Position.Right)}
      </div>
      <ul className={styles.rows}>
        {fields.slice(0, mostFieldsShown).map((field, i) => (
          <li key={field.name} data-faulty={isFaulty(`fields[${i}]`)}>
            <FieldRow field={field} />
          </li>
        ))}
        {fields.length > mostFieldsShown && <li>and {fields.length - mostFieldsShown} more</li>}
        {branches.map((branch, i) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a branch is known only by its position
          <li key={i} className={styles.branch} data-faulty={isFaulty(`branches[${i}]`)}>
            <code className="truncate">{conditionOf(branch)}</code>
            {exit(`${i}`, Position.Right)}
          </li>
        ))}
      </ul>
      {exit("next", Position.Bottom)}
    </div>
  );
}

function FieldRow({ field: { name, type, source, prompt } }: { field: PipelineField }) {
  const Icon = sources[source].icon;
  const hasTools = typeof prompt === "object" && Boolean(prompt.tools?.length || prompt.bindings?.length);
  return (
    <>
      <Icon role="img" aria-label={sources[source].noun} />
      <code className="truncate">{name}</code>
      {hasTools && <Wrench role="img" aria-label="Has tools" />}
      <span>{fieldTypes[type].label}</span>
    </>
  );
}

function conditionOf({ when, sample }: Branch): string {
  return facts(typeof sample === "number" && `${Number((sample * 100).toFixed(2))}% of tasks`, when) || "When…";
}

export const cardTypes = { start: StartCard, node: NodeCard, end: EndCard };
