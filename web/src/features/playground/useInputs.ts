import { useKept } from "../drafts/useKept";
import { withoutCredentialValues } from "../prompts/credentials";
import type { TypedResponses } from "../runs/answering";

type Typed = {
  variables: Record<string, string>;
  message: string;
  responses: TypedResponses;
  /** The latest runs that were started with these. */
  started?: string[];
};

export type Inputs = Typed & { set: (change: Partial<Typed>) => void; noteStart: (runID: string) => void };

const nothing: Typed = { variables: {}, message: "", responses: {} };

/** What has been typed into a Playground, kept under a key across reloads. */
export function useInputs(key: string): Inputs {
  const [typed = nothing, setTyped] = useKept<Typed>(key, (all) => ({
    ...all,
    variables: withoutCredentialValues(all.variables),
  }));
  return {
    ...typed,
    set: (change) => setTyped((last = nothing) => ({ ...last, ...change })),
    noteStart: (id) => setTyped((last = nothing) => ({ ...last, started: [id, ...(last.started ?? [])].slice(0, 16) })),
  };
}

/** Returns the values of the variables that have one. A field that was typed into and emptied gives empty text. */
export function valuesOf(names: string[], typed: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(typed).filter(([name]) => names.includes(name)));
}
