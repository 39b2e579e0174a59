import type { Version } from "../document";

/** Returns the labels that point at a version. */
export function labelsOf({ labels, version }: Version): string[] {
  return Object.keys(labels)
    .filter((label) => labels[label] === version)
    .sort();
}
