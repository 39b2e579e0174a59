import { useState } from "react";

/**
 * Remembers what was typed under each option of a choice, so that switching back restores it. The function that it
 * returns stores `value` under `from`, and returns what was last stored under `to`.
 */
export function useValuePerChoice<Choice, Value>() {
  const [values] = useState(() => new Map<Choice, Value>());
  return (value: Value, { from, to }: { from: Choice; to: Choice }): Value | undefined =>
    values.set(from, value).get(to);
}
