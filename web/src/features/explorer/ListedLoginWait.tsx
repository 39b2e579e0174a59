import { useQuery } from "@tanstack/react-query";
import { allItems, api } from "@/api/client";
import { inboxKey } from "@/domain/runs/inbox";
import { LoginWait } from "@/domain/runs/LoginWait";
import { useProject } from "@/session/access";

/** LoginWait for a call from a task or from the list of calls. Those do not say whom it waits for, so it asks the inbox. */
export function ListedLoginWait({ runID, callID, className }: { runID: string; callID: string; className?: string }) {
  const filter = { project: useProject(), run: runID, status: "needs_login" } as const;
  const { data } = useQuery({
    queryKey: [...inboxKey, filter],
    queryFn: () => allItems((page) => api.GET("/api/v1/inbox", { params: { query: { ...filter, ...page } } })),
    refetchInterval: 5_000,
  });
  const open = data?.find(({ call }) => call.id === callID);
  return open && <LoginWait call={open.call} className={className} />;
}
