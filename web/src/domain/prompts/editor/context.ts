import { createContext, use } from "react";
import type { PromptDocument } from "../document";

type Editing = {
  /** Replaces top-level fields of the document. */
  set: (change: Partial<PromptDocument>) => void;
  readOnly: boolean;
};

/** It holds no part of the document, so that typing draws again only what has changed. */
export const EditingContext = createContext<Editing>({ set() {}, readOnly: true });

/** Gives a part of an EditorForm the way to change the document. */
export function useEditing(): Editing {
  return use(EditingContext);
}
