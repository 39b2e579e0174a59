import type { Schemas } from "@/api/client";
import { pathWithin, sentence } from "@/api/problem";
import type { Pipeline, Selection } from "@/domain/pipelines/document";

export type Fault = Schemas["PipelineFault"];

/** Returns the path of what is selected, as the server writes it in a fault. */
export function pathOf({ node, field }: Selection): string {
  if (node === undefined) {
    return "";
  }
  return field === undefined ? `nodes[${node}]` : `nodes[${node}].fields[${field}]`;
}

/** Returns the selection whose editor shows a location such as `nodes[1].fields[0].prompt`. */
export function selectionAt(location: string): Selection {
  const [, node, field] = /^nodes\[(\d+)\](?:\.fields\[(\d+)\])?/.exec(location) ?? [];
  return { node: node ? Number(node) : undefined, field: field ? Number(field) : undefined };
}

/** Returns the faults of the part at a path, each with the rest of its location. */
export function faultsUnder(faults: Fault[], path: string): Fault[] {
  return faults.flatMap(({ location, message }) => {
    const within = pathWithin(location, path);
    return within === undefined ? [] : [{ location: within, message }];
  });
}

/** Returns what is wrong with the part at a path, if anything is. */
export function faultAt(faults: Fault[], path: string): string | undefined {
  const [first] = faultsUnder(faults, path);
  return first && sentence(first.message);
}

/** Words a fault with the names of its node and field in place of their indexes. */
export function describeFault({ nodes }: Pipeline, { location, message }: Fault): string {
  const selection = selectionAt(location);
  const node = nodes[selection.node ?? -1];
  const rest = location.slice(pathOf(selection).length).replace(/^\./, "");
  const names = [node?.id, node?.fields?.[selection.field ?? -1]?.name, rest].filter(Boolean);
  return names.length > 0 ? `${names.join(" › ")}: ${message}` : sentence(message);
}
