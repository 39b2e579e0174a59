import { jsonLanguage } from "@codemirror/lang-json";
import { pathWithin } from "@/api/problem";

type Node = ReturnType<typeof jsonLanguage.parser.parse>["topNode"];
type Range = { from: number; to: number };

/**
 * Finds the member that a path such as `tools[0].request.url` names in valid JSON. For one that is missing, it finds
 * the nearest that would hold it.
 */
export function locate(json: string, path: string): Range {
  const descend = (node: Node | null, rest: string, found: Range): Range => {
    const next = node && steps(json, node).find(({ step }) => pathWithin(rest, step) !== undefined);
    return next ? descend(next.value, rest.slice(next.step.length), next.range) : found;
  };
  const root = jsonLanguage.parser.parse(json).topNode.firstChild;
  return descend(root, `.${path}`, { from: root?.from ?? 0, to: root ? root.from + 1 : 0 });
}

function steps(json: string, node: Node): { step: string; value: Node | null; range: Range }[] {
  if (node.name === "Object") {
    return node.getChildren("Property").map((property) => {
      const name = property.firstChild ?? property;
      const value = property.lastChild;
      const nests = value?.name === "Object" || value?.name === "Array";
      return {
        step: `.${JSON.parse(json.slice(name.from, name.to))}`,
        value,
        range: { from: name.from, to: nests ? name.to : property.to },
      };
    });
  }
  const items: Node[] = [];
  for (let child = node.name === "Array" ? node.firstChild : null; child; child = child.nextSibling) {
    if (!"[],".includes(child.name)) {
      items.push(child);
    }
  }
  return items.map((value, i) => ({ step: `[${i}]`, value, range: { from: value.from, to: value.to } }));
}
