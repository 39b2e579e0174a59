import createClient from "openapi-fetch";
import { send } from "./client";
import { markNumbers, printJSON } from "./json";
import type { paths } from "./schema";

/** The API, for bodies that hold people's and models' own JSON. Print their values with printJSON. */
export const exactAPI = createClient<paths>({
  bodySerializer: (body: unknown) => printJSON(body),
  async fetch(request) {
    const response = await send(request);
    return new Response(markNumbers(await response.text()) || null, { status: response.status });
  },
});
