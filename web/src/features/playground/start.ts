import { body } from "@/api/client";
import { Problem } from "@/api/problem";
import { exactAPI } from "@/components/code/exactAPI";
import { type PromptDocument, variablesOf } from "../prompts/document";
import { type Inputs, valuesOf } from "./useInputs";

type Runnable = {
  document: PromptDocument;
  /** What to run: the document, or the saved version that it equals. */
  source: PromptDocument | string;
  model?: string;
};

/** Starts a run with what has been typed. The message is for it only if no other run is on show. */
export async function startPrompt(project: string, runnable: Runnable, inputs: Inputs, isFirst: boolean) {
  const names = variablesOf(runnable.document);
  const variables = valuesOf(names, inputs.variables);
  const missing = names.find((name) => !Object.hasOwn(variables, name));
  if (missing) {
    throw Problem.invalid(`variables.${missing}`, "needs a value");
  }
  const messages = isFirst && inputs.message.trim() ? [{ role: "user" as const, content: inputs.message }] : undefined;
  const request = { prompt: runnable.source, model: runnable.model, variables, messages };
  const run = await body(exactAPI.POST("/api/v1/runs", { params: { query: { project } }, body: request }));
  inputs.set(messages ? { message: "" } : {});
  return run;
}
