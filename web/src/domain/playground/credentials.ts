const credentialName =
  /authorization|cookie|passw(or)?d|secret|credential|(api|access|auth|private)[-_]?(key|token)|(^|[-_])(key|token)$/i;

/** Leaves out the values whose names say that they are credentials. */
export function withoutCredentialValues<Value>(values: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !credentialName.test(name)));
}
