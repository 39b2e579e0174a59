import { createContext, use } from "react";
import type { Edit, Pipeline, Selection } from "@/domain/pipelines/document";
import type { Fault } from "./faults";
import type { Sample } from "./sample";
import type { FieldStash } from "./stash";

export type BuilderState = {
  pipeline: Pipeline;
  /** The names of the inputs and fields that the latest version has. */
  published: string[];
  stash: FieldStash;
  edit: (edit: Edit) => void;
  faults: Fault[];
  readOnly: boolean;
  selection: Selection;
  open: (selection: Selection) => void;
  sample: Sample;
  setSample: (sample: Sample) => void;
  /** The model that a new LLM field starts with. */
  model: string;
};

export const BuilderContext = createContext<BuilderState | null>(null);

/** Returns the Builder's draft and selection, and the ways to change them. It throws outside the Builder. */
export function useBuilder(): BuilderState {
  const builder = use(BuilderContext);
  if (!builder) {
    throw new Error("useBuilding is for the parts of the Builder");
  }
  return builder;
}
