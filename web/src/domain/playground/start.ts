import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { Problem } from "@/api/problem";
import { type PromptDocument, variablesOf } from "@/domain/prompts/document";
import { toSend } from "./files";
import { type Inputs, valuesOf } from "./useInputs";

type Runnable = {
  document: PromptDocument;
  /** What to run: the document, or the saved version that it equals. */
  source: PromptDocument | string;
  model?: string;
  /** Makes each write wait for approval. */
  holdWrites?: boolean;
};

/** Starts a run with what has been typed. With nothing in the message box, it asks the last question again. */
export async function startPrompt(project: string, runnable: Runnable, inputs: Inputs) {
  const names = variablesOf(runnable.document);
  const variables = valuesOf(names, inputs.variables);
  const missing = names.find((name) => !Object.hasOwn(variables, name));
  if (missing) {
    throw Problem.invalid(`variables.${missing}`, "needs a value");
  }
  const question = inputs.message.trim() ? inputs.message : inputs.question;
  const messages = question ? [{ role: "user" as const, content: question }] : undefined;
  const request = {
    prompt: runnable.source,
    model: runnable.model,
    hold_writes: runnable.holdWrites,
    variables,
    messages,
    files: toSend(inputs.files),
  };
  const run = await body(exactAPI.POST("/api/v1/runs", { params: { query: { project } }, body: request }));
  inputs.set({ question });
  inputs.noteSent(inputs.message);
  inputs.noteStartedWith(inputs.files);
  return run;
}
