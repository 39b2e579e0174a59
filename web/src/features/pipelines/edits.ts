import {
  type Edit,
  end,
  type FieldType,
  freeName,
  nodesBefore,
  type Pipeline,
  type PipelineField,
  type PipelineNode,
  type Position,
  takenIDs,
} from "@/domain/pipelines/document";
import { type PromptDocument, unlessEmpty } from "@/domain/prompts/document";

/** A way out of a node: `next`, `on_fail`, or a branch by its index. */
export type Exit = "next" | "on_fail" | number;

export function editNode(at: number, change: (node: PipelineNode) => PipelineNode): Edit {
  return (pipeline) => ({ ...pipeline, nodes: pipeline.nodes.map((node, i) => (i === at ? change(node) : node)) });
}

export function editFields(node: number, change: (fields: PipelineField[]) => PipelineField[]): Edit {
  return editNode(node, (last) => ({ ...last, fields: unlessEmpty(change(last.fields ?? [])) }));
}

export function editField(node: number, at: number, change: (field: PipelineField) => PipelineField): Edit {
  return editFields(node, (fields) => fields.map((field, i) => (i === at ? change(field) : field)));
}

/** Makes one exit of the node at an index lead to `target`. */
export function connect(at: number, exit: Exit, target: string): Edit {
  return editNode(at, (node) => {
    if (typeof exit === "number") {
      return { ...node, branches: node.branches?.map((way, i) => (i === exit ? { ...way, next: target } : way)) };
    }
    return { ...node, [exit]: target === end ? undefined : target };
  });
}

/**
 * Adds a node at the end of the list. In the graph it follows the node at `after`, or else the last one that leads to
 * the end.
 */
export function addNode(kind: PipelineNode["kind"], after?: number): Edit {
  return (pipeline) => {
    const at = after ?? pipeline.nodes.findLastIndex(({ next = end }) => next === end);
    const node: PipelineNode = { id: freeName(kind, takenIDs(pipeline)), kind, next: pipeline.nodes[at]?.next };
    const linked = connect(at, "next", node.id)(pipeline);
    if (kind === "review") {
      node.on_fail = nodesBefore(linked, node.id).findLast((earlier) => earlier.kind === "subtask")?.id;
    } else if (kind === "gate") {
      node.branches = [{ next: end }];
    }
    return { ...linked, nodes: [...linked.nodes, node] };
  };
}

/** Returns a node whose edges to `from` lead to `to` instead, or to `onFail` for a failed review. */
function redirected(node: PipelineNode, from: string, to: string, onFail?: string): PipelineNode {
  const next = node.next === from ? to : node.next;
  return {
    ...node,
    next: next === end ? undefined : next,
    on_fail: node.on_fail === from ? onFail : node.on_fail,
    branches: node.branches?.map((branch) => (branch.next === from ? { ...branch, next: to } : branch)),
  };
}

/** Changes a node's id, and every edge that leads to it. */
export function renameNode(from: string, to: string): Edit {
  return (pipeline) => ({
    ...pipeline,
    nodes: pipeline.nodes.map((node) => ({ ...redirected(node, from, to, to), id: node.id === from ? to : node.id })),
  });
}

/** Removes a node. What led to it leads to its `next` instead. */
export function removeNode({ id, next = end }: PipelineNode): Edit {
  return (pipeline) => {
    const successor = next === id ? end : next;
    const nodes = pipeline.nodes.filter((node) => node.id !== id).map((node) => redirected(node, id, successor));
    return pipeline.nodes[0]?.id === id ? startAt(successor)({ ...pipeline, nodes }) : { ...pipeline, nodes };
  };
}

/** Makes tasks start at a node, by moving it to the front of the list. */
export function startAt(id: string): Edit {
  return (pipeline) => ({
    ...pipeline,
    nodes: pipeline.nodes.toSorted((a, b) => Number(b.id === id) - Number(a.id === id)),
  });
}

/** Sets the nodes' positions on the canvas. A node that is given none is laid out automatically again. */
export function withPositions(pipeline: Pipeline, positions = new Map<string, Position>()): Pipeline {
  return { ...pipeline, nodes: pipeline.nodes.map((node) => ({ ...node, position: positions.get(node.id) })) };
}

/** Drops what belongs to the field's last type. */
export function withType(field: PipelineField, type: FieldType): PipelineField {
  const isText = (type: FieldType) => ["short_text", "long_text", "code"].includes(type);
  const value = isText(type) && isText(field.type) ? field.value : undefined;
  return { ...field, type, value, options: undefined, max: undefined, schema: undefined };
}

/** Drops what belongs to the field's last source. `prompt` is for an LLM field. */
export function withSource(
  { value: _value, tool_history: _history, editable: _editable, ...field }: PipelineField,
  source: PipelineField["source"],
  prompt: PromptDocument | string,
): PipelineField {
  return { ...field, source, prompt: source === "llm" ? prompt : undefined };
}
