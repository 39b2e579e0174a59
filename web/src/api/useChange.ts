import { type QueryKey, useMutation, useQueryClient } from "@tanstack/react-query";

/** A mutation that stays pending until the queries under `stale` are fresh again. */
export function useChange<Result, Input = void>(stale: QueryKey, change: (input: Input) => Promise<Result>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: () => client.invalidateQueries({ queryKey: stale }),
  });
}
