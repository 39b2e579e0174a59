import type { Change } from "./queries";

/** Gives "2 added, 1 changed". */
export function describeChange(change: Pick<Change, "added" | "removed" | "changed">): string {
  return (["added", "removed", "changed"] as const)
    .filter((kind) => change[kind].length > 0)
    .map((kind) => `${change[kind].length.toLocaleString("en")} ${kind}`)
    .join(", ");
}

export const statuses = {
  applied: { label: "Applied", tone: "neutral" },
  held: { label: "Held", tone: "warning" },
  accepted: { label: "Accepted", tone: "success" },
  dismissed: { label: "Dismissed", tone: "neutral" },
  superseded: { label: "Superseded", tone: "neutral" },
} as const;

export const causes = { refresh: "Found by a refresh", edit: "Made by an edit", automatic: "Found automatically" };
