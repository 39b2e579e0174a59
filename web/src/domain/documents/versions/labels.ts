import type { VersionInfo } from "./kind";

/** Returns the labels that point at a version. */
export function labelsOf({ labels, version }: VersionInfo): string[] {
  return Object.keys(labels)
    .filter((label) => labels[label] === version)
    .sort();
}

/** Lists the numbers of a document's versions, newest first. */
export function versionNumbers(latest: number, oldest = 1): number[] {
  return Array.from({ length: latest - oldest + 1 }, (_, i) => latest - i);
}
