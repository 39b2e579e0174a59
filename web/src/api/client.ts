import createClient from "openapi-fetch";
import { untilReconnected } from "./connection";
import { sendOnce } from "./idempotency";
import { Problem } from "./problem";
import { queryClient } from "./queryClient";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** Like fetch, but a refusal or a lost connection is thrown as a Problem. */
export function send(request: Request): Promise<Response> {
  return sendOnce(request, (keyed) => sendBy(fetch, keyed));
}

/** Like send, over another transport. */
export async function sendBy(transport: (request: Request) => Promise<Response>, request: Request): Promise<Response> {
  const response = await transport(request).catch((error: unknown) => {
    if (request.signal.aborted) {
      throw error;
    }
    throw connectionLost();
  });
  if (response.ok) {
    return response;
  }
  const usedSession = !request.url.endsWith("/session") && Boolean(queryClient.getQueryData(["session"]));
  if (usedSession && [401, 403, 404].includes(response.status)) {
    void queryClient.invalidateQueries({ queryKey: ["session"] }); // it may have ended, or its roles or projects changed
  }
  if (usedSession && response.status === 401) {
    throw new Problem(401, { detail: "Your session has ended. Sign in, and then try again." });
  }
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    throw new Problem(response.status, await response.json());
  }
  // The answer is a proxy's.
  throw [502, 503, 504].includes(response.status) ? connectionLost() : new Problem(response.status, {});
}

function connectionLost(): Problem {
  void untilReconnected();
  return new Problem(0, { detail: "Toolroom cannot be reached. Try again when the connection is back." });
}

/** The typed client. It reads numbers as doubles, so use `exactAPI` for bodies that hold people's or models' JSON. */
export const api = createClient<paths>({ fetch: send });

/** Returns the body of a reply. A refusal never gets here, as `send` has thrown it. */
export async function body<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T; // send has thrown if there is none
}

type Page<T> = { items: T[]; next_cursor?: string | null };

/** The options by which an infinite query follows a list's cursor. */
export const cursorPaging = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: <Listed extends Page<unknown>>(page: Listed) => page.next_cursor || undefined,
};

/** Returns every item of a list, however many pages it has. */
export async function allItems<T>(
  getPage: (query: { limit: number; cursor?: string }) => Promise<{ data?: Page<T> }>,
): Promise<T[]> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await body(getPage({ limit: 1000, cursor }));
    items.push(...page.items);
    cursor = page.next_cursor || undefined;
  } while (cursor);
  return items;
}
