import { end, type PipelineNode, type Position, successors } from "@/domain/pipelines/document";

/** The id of the card for the inputs, which no node can have. */
export const start = "#start";

export const cardWidth = 216;
export const mostFieldsShown = 6;

const column = cardWidth + 40;
export const gap = 48;

/** As Canvas.module.css draws it. */
function heightOf({ fields = [], branches = [] }: PipelineNode): number {
  const rows = Math.min(fields.length, mostFieldsShown + 1) + branches.length;
  return 42 + (rows > 0 ? 9 + 24 * rows : 0);
}

/** Returns the length of the longest way to each node. A way that would close a cycle does not count. */
function depthsOf(nodes: PipelineNode[]): Map<string, number> {
  const order: PipelineNode[] = [];
  const unseen = new Map(nodes.map((node) => [node.id, node]));
  const visit = (id: string) => {
    const node = unseen.get(id);
    if (node && unseen.delete(id)) {
      successors(node).forEach(visit);
      order.unshift(node);
    }
  };
  for (const { id } of nodes) {
    visit(id);
  }
  const depths = new Map<string, number>();
  for (const { id } of order) {
    const above = order.filter((other) => successors(other).includes(id)).map((other) => depths.get(other.id) ?? -1);
    depths.set(id, Math.max(-1, ...above) + 1);
  }
  return depths;
}

/** Returns where each node is drawn, and the start and the end. A node with a `position` keeps it. */
export function layOut(nodes: PipelineNode[]): Map<string, Position> {
  const depths = depthsOf(nodes);
  const depthOf = (id: string) => depths.get(id) ?? nodes.length;
  const boxes = nodes.flatMap((node) => (node.position ? [{ node, ...node.position }] : []));
  const bottomOf = (box: (typeof boxes)[number]) => box.y + heightOf(box.node) + gap;

  // In a row, the node that follows by `next` is first, so that it stands straight below.
  const rank = ({ id }: PipelineNode) => 2 * depthOf(id) + Number(!nodes.some(({ next }) => next === id));

  for (const node of nodes.filter(({ position }) => !position).sort((a, b) => rank(a) - rank(b))) {
    const depth = depthOf(node.id);
    const above = boxes.filter((box) => depthOf(box.node.id) < depth);
    const y = above.length > 0 ? Math.max(...above.map(bottomOf)) : 0;
    // It steps aside for a `next` that passes its row. A branch goes around it.
    const isPassed = above.some((box) => depthOf(box.node.next ?? end) > depth);
    let x = (boxes[0]?.x ?? 0) + (isPassed ? column * 0.7 : 0);
    const overlaps = (box: (typeof boxes)[number]) =>
      Math.abs(box.x - x) < cardWidth && box.y < y + heightOf(node) && y < bottomOf(box) - gap;
    while (boxes.some(overlaps)) {
      x += column;
    }
    boxes.push({ node, x: Math.round(x), y });
  }

  const positions = new Map(boxes.map(({ node, x, y }) => [node.id, { x, y }]));
  const first = positions.get(nodes[0]?.id ?? "") ?? { x: 0, y: 0 };
  positions.set(start, { x: first.x, y: first.y - 34 - gap });
  return positions.set(end, { x: first.x, y: Math.max(...boxes.map(bottomOf)) });
}
