import { queryOptions } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";

/** Reports whether a text has the form provider/model-id, without which it is not worth asking about. */
export function isModelName(model: string): boolean {
  return /^[^/]+\/./.test(model);
}

/** Asks for a model's price and what it takes, and for the tool choices that it lacks under those settings. */
export function modelQuery(project: string, model: string, settings?: Schemas["PromptSettings"]) {
  return queryOptions({
    queryKey: ["providers", "model", model, settings],
    queryFn: ({ signal }) =>
      body(
        exactAPI.POST("/api/v1/checks/model", { params: { query: { project } }, body: { model, settings }, signal }),
      ),
  });
}

/** Lists the models that a provider's settings or the built-in table say something about. */
export function knownModelsQuery(ref: string) {
  return queryOptions({
    queryKey: ["providers", ref, "known-models"],
    queryFn: () => body(api.GET("/api/v1/providers/{ref}/known-models", { params: { path: { ref } } })),
  });
}
