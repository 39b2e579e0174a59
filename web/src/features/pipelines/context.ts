import { createContext, use } from "react";
import type { Edit, Pipeline, Place } from "@/domain/pipelines/document";
import type { Fault } from "./faults";
import type { Sample } from "./sample";
import type { Shelf } from "./shelf";

export type Building = {
  pipeline: Pipeline;
  /** The names of the inputs and fields that the latest version has. */
  published: string[];
  shelf: Shelf;
  edit: (edit: Edit) => void;
  faults: Fault[];
  readOnly: boolean;
  place: Place;
  open: (place: Place) => void;
  sample: Sample;
  setSample: (sample: Sample) => void;
  /** The model that a new LLM field starts with. */
  model: string;
};

export const BuildingContext = createContext<Building | null>(null);

export function useBuilding(): Building {
  const building = use(BuildingContext);
  if (!building) {
    throw new Error("useBuilding is for the parts of the Builder");
  }
  return building;
}
