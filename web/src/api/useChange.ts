import { type QueryKey, useMutation, useQueryClient } from "@tanstack/react-query";

/**
 * A mutation that stays pending until the queries under `stale` are fresh again. It then calls `done`, even if the
 * fresh data has removed its component.
 */
export function useChange<Result, Input = void>(
  stale: QueryKey,
  change: (input: Input) => Promise<Result>,
  done?: (result: Result) => void,
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: async (result) => {
      await client.invalidateQueries({ queryKey: stale });
      done?.(result);
    },
  });
}

/** The key that matches every query. A change of projects or roles makes them all stale. */
export const allQueries: QueryKey = [];
