import type { Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import type { Pipeline, Place } from "@/domain/pipelines/document";

export type Fault = Schemas["PipelineFault"];

export function pathOf({ node, field }: Place): string {
  return node === undefined ? "" : field === undefined ? `nodes[${node}]` : `nodes[${node}].fields[${field}]`;
}

/** Returns the place whose editor shows a location such as `nodes[1].fields[0].prompt`. */
export function placeOf(location: string): Place {
  const [, node, field] = /^nodes\[(\d+)\](?:\.fields\[(\d+)\])?/.exec(location) ?? [];
  return { node: node ? Number(node) : undefined, field: field ? Number(field) : undefined };
}

/** Returns the faults of the part at a path, each with the rest of its location. */
export function faultsUnder(faults: Fault[], path: string): Fault[] {
  return faults
    .filter(({ location }) => location.startsWith(path) && ".[".includes(location.charAt(path.length)))
    .map(({ location, message }) => ({ location: location.slice(path.length).replace(/^\./, ""), message }));
}

/** Returns what is wrong with the part at a path, if anything is. */
export function faultAt(faults: Fault[], path: string): string | undefined {
  const [first] = faultsUnder(faults, path);
  return first && sentence(first.message);
}

/** Words a fault with the names of its node and field in place of their indexes. */
export function describeFault({ nodes }: Pipeline, { location, message }: Fault): string {
  const place = placeOf(location);
  const node = nodes[place.node ?? -1];
  const rest = location.slice(pathOf(place).length).replace(/^\./, "");
  const names = [node?.id, node?.fields?.[place.field ?? -1]?.name, rest].filter(Boolean);
  return names.length > 0 ? `${names.join(" › ")}: ${message}` : sentence(message);
}
