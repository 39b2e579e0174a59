import createClient from "openapi-fetch";
import { send } from "@/api/client";
import type { paths } from "@/api/schema";
import { markNumbers, printJSON } from "./json";

/** The API, for bodies that hold people's and models' own JSON. Print their values with printJSON. */
export const exactAPI = createClient<paths>({
  bodySerializer: (body: unknown) => printJSON(body),
  async fetch(request) {
    const response = await send(request);
    return new Response(markNumbers(await response.text()) || null, { status: response.status });
  },
});
