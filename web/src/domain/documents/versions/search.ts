/** The search parameters of a Versions screen: the version that is shown, and the one that it is compared with. */
export type VersionsSearch = { version?: number; against?: number };

export function versionsSearch(search: Record<string, unknown>): VersionsSearch {
  return { version: Number(search.version) || undefined, against: Number(search.against) || undefined };
}
