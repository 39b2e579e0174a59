import type { PipelineField } from "@/domain/pipelines/document";
import type { Fault } from "../faults";

export type FieldEditing = {
  field: PipelineField;
  /** It stays the same function. */
  change: (to: (field: PipelineField) => PipelineField) => void;
  /** The field's own, located from it. */
  faults: Fault[];
};
