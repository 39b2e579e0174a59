import { onlineManager, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./problem";

// The browser's idea of being offline says nothing of a server on the same machine. See connection.ts.
onlineManager.setEventListener(() => undefined);

/** The app's one cache of what the server has said. */
export const queryClient = new QueryClient({
  defaultOptions: {
    // A query that finds the connection lost waits for its return. A refusal is final.
    queries: { retry: (_failures, error) => hasStatus(error, 0), retryDelay: 0, staleTime: 5_000 },
    // A change is never sent later than the person asked for it.
    mutations: { networkMode: "always" },
  },
});
