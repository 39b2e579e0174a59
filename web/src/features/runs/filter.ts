import { type Period, readPeriod } from "@/components/filters/periods";
import type { RunSummary } from "@/domain/runs/transcript";
import { optionalText } from "@/session/routes";

const statuses = ["queued", "running", "waiting", "completed", "failed", "cancelled"] as const;

const sides = ["any", "judge", "simulator", "user"] as const;

/** What narrows the list of runs. It lives in the URL. Side runs are left out unless `side_run` or `of_run` asks for them. */
export type Filter = {
  status?: RunSummary["status"];
  prompt?: string;
  toolset?: string;
  model?: string;
  session?: string;
  within?: Period;
  side_run?: (typeof sides)[number];
  of_run?: string;
} & { [name: MetadataName]: string | undefined };

const metadataPrefix = "metadata.";

type MetadataName = `${typeof metadataPrefix}${string}`;

/** A value that a run's metadata must have at a key. */
export type MetadataRow = { key: string; value: string };

export function metadataName(key: string): MetadataName {
  return `${metadataPrefix}${key}`;
}

/** Reads the `metadata.KEY` parameters of a filter, or of a URL. */
export function metadataRows(search: Record<string, unknown>): MetadataRow[] {
  return Object.entries(search).flatMap(([name, given]) => {
    const value = optionalText(given);
    return name.startsWith(metadataPrefix) && value ? [{ key: name.slice(metadataPrefix.length), value }] : [];
  });
}

/** Returns a filter with these rows in place of its own. */
export function withMetadata(filter: Filter, rows: MetadataRow[]): Filter {
  const others = Object.entries(filter).filter(([name]) => !name.startsWith(metadataPrefix));
  return Object.fromEntries([...others, ...rows.map(({ key, value }) => [metadataName(key), value])]);
}

export function readFilter(search: Record<string, unknown>): Filter {
  const named: Filter = {
    status: statuses.find((status) => status === search.status),
    prompt: optionalText(search.prompt),
    toolset: optionalText(search.toolset),
    session: optionalText(search.session),
    model: optionalText(search.model),
    within: readPeriod(search.within),
    side_run: sides.find((side) => side === search.side_run),
    of_run: optionalText(search.of_run),
  };
  return withMetadata(named, metadataRows(search));
}
