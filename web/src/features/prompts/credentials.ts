import type { PromptDocument } from "./document";

const credentialName =
  /authorization|cookie|passw(or)?d|secret|credential|(api|access|auth|private)[-_]?(key|token)|(^|[-_])(key|token)$/i;

/** Leaves out the values whose names say that they are credentials. */
export function withoutCredentialValues<Value>(values: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !credentialName.test(name)));
}

/**
 * Returns a draft that the browser may keep. Its tools need no care: each enters a draft through the server's check,
 * which turns their credentials into secrets.
 */
export function safeToKeep(document: PromptDocument): PromptDocument {
  const blank = ([name, value]: [string, unknown]) =>
    [name, credentialName.test(name) && !String(value).includes("{{") ? "" : value] as const;
  const bindings = document.bindings?.map((binding) => ({
    ...binding,
    endpoints: binding.endpoints.map((bound) => ({
      ...bound,
      fixed: bound.fixed && Object.fromEntries(Object.entries(bound.fixed).map(blank)),
    })),
  }));
  return { ...document, bindings };
}
