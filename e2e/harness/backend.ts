import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Received = { method: string; url: URL; headers: IncomingHttpHeaders; body: string; raw: IncomingMessage };

/** Answers by itself, or returns a value to be sent as JSON. */
export type Handler = (request: Received, response: ServerResponse) => unknown;

export type Backend = { url: string; requests: Received[]; stop: () => void };

/** Serves on loopback until the test ends. */
export async function startBackend(handler: Handler): Promise<Backend> {
  const requests: Received[] = [];
  const server = createServer(async (raw, response) => {
    const url = new URL(raw.url ?? "", `http://${raw.headers.host}`);
    const request = { method: raw.method ?? "", url, headers: raw.headers, body: await text(raw), raw };
    requests.push(request);
    const reply = await handler(request, response);
    if (reply !== undefined && !response.headersSent) {
      response.setHeader("Content-Type", "application/json").end(JSON.stringify(reply));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, stop };
}
