import type { VersionInfo } from "./kind";

/** Returns the labels that point at a version. */
export function labelsOf({ labels, version }: VersionInfo): string[] {
  return Object.keys(labels)
    .filter((label) => labels[label] === version)
    .sort();
}
