import type { Connection, Edge } from "@xyflow/react";
import { type Edit, end, type Pipeline } from "@/domain/pipelines/document";
import { connect, startAt } from "../edits";
import { kinds } from "../labels";
import styles from "./Canvas.module.css";
import type { Card } from "./cards";
import { cardWidth, layOut, start } from "./layout";

/** Returns React Flow's nodes for a pipeline: a card for each node, between those of the start and the end. */
export function cardsOf({ nodes }: Pipeline, selected?: number): Card[] {
  const positions = layOut(nodes);
  const card = (id: string) => ({ id, position: positions.get(id) ?? { x: 0, y: 0 }, width: cardWidth, data: {} });
  const fixed = { draggable: false, selectable: false, focusable: false };
  return [
    { ...card(start), ...fixed, type: "start" },
    ...nodes.map((node, at) => ({
      ...card(node.id),
      type: "node",
      data: { node, at },
      selected: at === selected,
      ariaLabel: `${kinds[node.kind].label} ${node.id}`,
    })),
    { ...card(end), ...fixed, type: "end" },
  ];
}

const looks = {
  next: { color: "var(--text-faint)", className: undefined, says: "leads to" },
  branch: { color: "var(--accent-text)", className: undefined, says: "branches to" },
  failure: { color: "var(--warning)", className: styles.failure, says: "fails back to" },
};

function edge(source: string, exit: string, target: string, look: keyof typeof looks, label?: string): Edge {
  const { color, className, says } = looks[look];
  return {
    id: `${source} ${exit}`,
    type: "smoothstep",
    source,
    sourceHandle: exit,
    target,
    targetHandle: look === "failure" ? "rework" : "in",
    label,
    ariaLabel: `${source === start ? "The start" : source} ${says} ${target}`,
    className,
    style: { stroke: color },
    markerEnd: { type: "arrow", color, width: 16, height: 16 },
  };
}

const nextLabels = { subtask: undefined, review: "pass", gate: "otherwise" };

/** How far an edge that runs beside the cards stands from them, and from the next: more than a label is wide. */
export const laneWidth = 36;

/**
 * Returns the edges of failed reviews and of branches, and the number of lanes that they take beside the cards.
 * Each failure has a lane, a lower one further out. Beyond those is one for each branch that passes cards.
 */
export function sideEdgesOf({ nodes }: Pipeline): { edges: Edge[]; lanes: number } {
  const positions = layOut(nodes);
  const at = (id: string) => positions.get(id) ?? { x: 0, y: 0 };
  const lanes: number[] = [];
  const takeLane = (beside: string[]) => {
    const lane = Math.max(...lanes, ...beside.map((id) => at(id).x + cardWidth)) + laneWidth;
    lanes.push(lane);
    return lane;
  };
  const downwards = nodes.toSorted((a, b) => at(a.id).y - at(b.id).y);

  const failures = downwards.flatMap(({ id, on_fail }) => {
    if (!on_fail) {
      return [];
    }
    const offset = takeLane([id, on_fail]) - Math.max(at(id).x, at(on_fail).x) - cardWidth;
    return { ...edge(id, "on_fail", on_fail, "failure", "fail"), pathOptions: { offset } };
  });
  const branches = downwards.toReversed().flatMap(({ id, branches = [] }) =>
    [...branches.entries()].toReversed().map(([i, { next }]) => {
      const direct = edge(id, `${i}`, next, "branch");
      const passed = nodes.map((node) => node.id).filter((other) => at(id).y < at(other).y && at(other).y < at(next).y);
      return passed.length > 0
        ? { ...direct, type: "detour", data: { lane: takeLane([id, next, ...passed]) } }
        : direct;
    }),
  );
  return { edges: [...branches, ...failures], lanes: lanes.length };
}

export function edgesOf(pipeline: Pipeline): Edge[] {
  const { nodes } = pipeline;
  return [
    ...sideEdgesOf(pipeline).edges, // first, so that they cover no label
    edge(start, "next", nodes[0]?.id ?? end, "next"),
    ...nodes.map(({ id, kind, next = end }) => edge(id, "next", next, "next", nextLabels[kind])),
  ];
}

/** Returns the edit that a dragged edge stands for, or nothing if it may not end there. */
export function editOf(
  { nodes }: Pipeline,
  { source, sourceHandle: exit, target }: Connection | Edge,
): Edit | undefined {
  const at = nodes.findIndex(({ id }) => id === source);
  if (source === start) {
    return target === end ? undefined : startAt(target);
  }
  if (exit === "on_fail") {
    return nodes.some(({ id, kind }) => id === target && kind === "subtask") ? connect(at, exit, target) : undefined;
  }
  return source === target ? undefined : connect(at, exit === "next" ? exit : Number(exit), target);
}
