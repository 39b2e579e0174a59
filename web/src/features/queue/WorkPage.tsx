import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { useEffect, useMemo } from "react";
import { Loading } from "@/components/States";
import { toast, toastError } from "@/components/Toast";
import { useProject } from "@/session/access";
import { beforeSignOut } from "@/session/signOut";
import { AssignmentView } from "./AssignmentView";
import { assignmentAPI } from "./assignments";
import type { Filter } from "./filter";
import { Prefetcher } from "./prefetcher";
import { Unavailable } from "./Unavailable";
import type { Ending } from "./useWork";

const endingMessages = { submit: "Submitted.", pass: "You passed it.", fail: "You failed it.", skip: "Skipped." };

function usePrefetcher({ kind, pipeline }: Filter) {
  const project = useProject();
  const prefetcher = useMemo(() => new Prefetcher(project, { kind, pipeline }), [project, kind, pipeline]);
  useEffect(() => {
    window.addEventListener("pagehide", prefetcher.release);
    beforeSignOut.add(prefetcher.release);
    return () => {
      window.removeEventListener("pagehide", prefetcher.release);
      beforeSignOut.delete(prefetcher.release);
      void prefetcher.release();
    };
  }, [prefetcher]);
  return prefetcher;
}

/** One assignment after another. The page stays mounted from each to the next. */
export function WorkPage() {
  const { id } = useParams({ from: "/shell/queue/$id" });
  const { kind, pipeline } = useSearch({ from: "/shell/queue/$id" });
  const search = { kind, pipeline };
  const navigate = useNavigate();
  const prefetcher = usePrefetcher(search);
  const { data: assignment, error, refetch } = useQuery(assignmentAPI(useProject(), id).query);

  const heldID = assignment?.status === "claimed" && assignment.id;
  useEffect(() => {
    if (heldID) {
      prefetcher.prepare();
    }
  }, [heldID, prefetcher]);

  async function moveOn(ending: Ending) {
    if (ending === "release") {
      return navigate({ to: "/queue", search });
    }
    if (ending === "skip") {
      prefetcher.skip(id);
    }
    try {
      const next = await prefetcher.take(id);
      if (next) {
        toast(endingMessages[ending]); // one can look much like the other
        return await navigate({ to: "/queue/$id", params: { id: next.id }, search });
      }
      toast(`${endingMessages[ending]} That was the last one for now.`);
    } catch (error) {
      toastError(error as Error);
    }
    return navigate({ to: "/queue", search });
  }

  const parent = (
    <Link to="/queue" search={search} activeOptions={{ exact: true }}>
      Queue
    </Link>
  );
  if (assignment) {
    return <AssignmentView key={id} parent={parent} assignment={assignment} loadError={error} onEnd={moveOn} />;
  }
  if (error) {
    return <Unavailable id={id} parent={parent} error={error} onRetry={refetch} onNext={() => moveOn("skip")} />;
  }
  return <Loading />;
}
