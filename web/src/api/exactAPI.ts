import createClient from "openapi-fetch";
import { send } from "./client";
import { parseReply, printJSON } from "./json";
import type { paths } from "./schema";

/** The API, for bodies that hold people's and models' own JSON. Print their values with printJSON. */
export const exactAPI = createClient<paths>({
  bodySerializer: (body: unknown) => printJSON(body),
  async fetch(request) {
    const response = await send(request);
    const text = await response.text();
    // openapi-fetch calls json() only on a reply that states its length, and otherwise uses JSON.parse itself.
    const headers = { "Content-Length": String(text.length) };
    return Object.assign(new Response(null, { status: response.status, headers }), {
      json: async () => parseReply(text),
    });
  },
});
