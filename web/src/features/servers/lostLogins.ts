import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { type Endpoint, originOf } from "./endpoint";

type Patch = Schemas["EndpointPatch"];

/** Says which logins an edit would end, if it affects those that people have of their own, or brings such logins in. */
export function describeLostLogins(endpoint: Endpoint, patch: Patch): string | undefined {
  const { per_person, connections = 0, type = "none", needs_login } = endpoint.auth;
  if (!per_person) {
    const hasCredential = type !== "none" && !needs_login;
    return hasCredential && patch.auth?.per_person
      ? "Toolroom forgets the login or key that everyone has shared. Each person's calls then wait until they have connected their own account."
      : undefined;
  }
  if (connections === 0) {
    return undefined;
  }
  const loss = `Toolroom forgets everyone's login or key (${count(connections, "connection")}).`;
  if (patch.auth?.per_person === false || patch.auth?.type === "none") {
    return loss;
  }
  const lossAndWait = `${loss} Each person's calls then wait until they have connected again.`;
  if (patch.auth) {
    return `As its authentication changes, ${lossAndWait}`;
  }
  if (patch.url && originOf(patch.url) !== originOf(endpoint.url)) {
    return `As its address changes, ${lossAndWait}`;
  }
  if (changesHost(endpoint, patch)) {
    return `If its Host header changes, ${lossAndWait}`;
  }
  return mayFollowDocument(endpoint, patch) ? `If the document names another server, ${lossAndWait}` : undefined;
}

/** A blank value keeps the stored header. That cannot be read, so any other value may be a change. */
function changesHost({ headers: before }: Endpoint, { headers: after }: Patch): boolean {
  const hostIn = (headers: Record<string, string>) =>
    Object.entries(headers).find(([name]) => name.toLowerCase() === "host")?.[1];
  if (!after) {
    return false;
  }
  return hostIn(before) === undefined ? hostIn(after) !== undefined : hostIn(after) !== "";
}

/** Reports whether the address will be read anew from an OpenAPI document. */
function mayFollowDocument({ kind, url_from_spec }: Endpoint, { url, spec, spec_url }: Patch): boolean {
  const hasNewDocument = Boolean(spec || spec_url);
  return kind === "http" && (url === "" || (url === undefined && Boolean(url_from_spec) && hasNewDocument));
}
