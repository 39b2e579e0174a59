import { Problem } from "@/api/problem";
import type { PromptDocument } from "../prompts/document";
import { fromYAML, toYAML } from "../prompts/yaml";
import type { Pipeline } from "./document";

export function pipelineToYAML(pipeline: Pipeline): string {
  return toYAML(pipeline as object as PromptDocument);
}

/** Reads YAML or JSON. Whether the result is a sound pipeline is for the server to say. */
export function pipelineFromYAML(text: string): Pipeline {
  const document: object = text.includes(":") ? fromYAML(text) : {};
  if (!("nodes" in document && Array.isArray(document.nodes))) {
    throw new Problem(422, { detail: "this is not a pipeline document, which has inputs and nodes" });
  }
  return document as Pipeline;
}
