import { hasStatus } from "./problem";

const header = "Idempotency-Key";

/** The statuses after which a request may or may not have taken effect. 0 is a lost connection. */
const inconclusive = [0, 500, 503];

/** The requests that ended with an inconclusive status and have not been sent again. */
const unsettled: { text: string; key: string }[] = [];

/** Returns a random key. `crypto.randomUUID` is missing where the app is served over plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * Sends a POST with an Idempotency-Key. A request that equals one whose outcome is unknown gets that one's key, so a
 * person who presses the button again after a lost connection does not start the work twice.
 */
export async function sendOnce(request: Request, send: (request: Request) => Promise<Response>): Promise<Response> {
  const isFile = request.headers.get("Content-Type") === "application/octet-stream"; // an upload has its own key
  if (request.method !== "POST" || isFile) {
    return send(request);
  }
  const text = `${request.url} ${await request.clone().text()}`;
  const key = takeUnsettledKey(text) ?? newKey();
  request.headers.set(header, key);
  try {
    return await send(request);
  } catch (error) {
    if (inconclusive.some((status) => hasStatus(error, status))) {
      unsettled.push({ text, key });
    }
    throw error;
  }
}

function takeUnsettledKey(text: string): string | undefined {
  const index = unsettled.findIndex((request) => request.text === text);
  return index < 0 ? undefined : unsettled.splice(index, 1)[0]?.key;
}
