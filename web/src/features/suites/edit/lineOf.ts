import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";

/**
 * Finds the line of a YAML text that a path such as `cases[2].expect.rounds` names, with its start and its end. For a
 * member that is missing, it finds the nearest that would hold it.
 */
export function lineOf(text: string, path: string): { number: number; from: number; to: number } {
  const lineCounter = new LineCounter();
  let node: unknown = parseDocument(text, { lineCounter, stringKeys: true }).contents;
  let offset = 0;
  for (const step of path.match(/[^.[\]]+/g) ?? []) {
    const member = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : member?.value;
    const start = member?.key ?? node;
    offset = (isNode(start) ? start.range?.[0] : undefined) ?? offset;
  }
  const { line, col } = lineCounter.linePos(offset);
  return { number: line, from: offset - col + 1, to: `${text}\n`.indexOf("\n", offset) };
}
