import type { Schemas } from "@/api/client";
import { printJSON } from "@/api/json";

/** Returns a command that starts a run and waits for it. The token is left to the shell. */
export function toCurl(origin: string, project: string, request: Schemas["RunRequest"]): string {
  return postWithCurl(`${origin}/api/v1/runs?${new URLSearchParams({ project, wait: "60s" })}`, request);
}

/** Returns a shell command that posts JSON, with the token from the environment. */
export function postWithCurl(url: string, body: unknown): string {
  return [
    `curl '${url}' \\`,
    '  -H "Authorization: Bearer $TOOLROOM_TOKEN" \\',
    "  -H 'Content-Type: application/json' \\",
    "  --data-binary @- <<'JSON'", // the quotes stop the shell from reading anything into the body
    printJSON(body, 2),
    "JSON",
    "",
  ].join("\n");
}
