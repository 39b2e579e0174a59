import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { useEffect, useMemo } from "react";
import { Loading } from "@/components/States";
import { toast, toastError } from "@/components/Toast";
import { useProject } from "@/session/access";
import { beforeSignOut } from "@/session/signOut";
import { assignmentAPI } from "./assignments";
import { Desk } from "./Desk";
import type { Filter } from "./filter";
import { Lineup } from "./lineup";
import { Unavailable } from "./Unavailable";
import type { Ending } from "./useWork";

const said = { submit: "Submitted.", pass: "You passed it.", fail: "You failed it.", skip: "Skipped." };

function useLineup({ kind, pipeline }: Filter) {
  const project = useProject();
  const lineup = useMemo(() => new Lineup(project, { kind, pipeline }), [project, kind, pipeline]);
  useEffect(() => {
    window.addEventListener("pagehide", lineup.leave);
    beforeSignOut.add(lineup.leave);
    return () => {
      window.removeEventListener("pagehide", lineup.leave);
      beforeSignOut.delete(lineup.leave);
      void lineup.leave();
    };
  }, [lineup]);
  return lineup;
}

/** One assignment after another. The page stays mounted from each to the next. */
export function WorkPage() {
  const { id } = useParams({ from: "/shell/queue/$id" });
  const { kind, pipeline } = useSearch({ from: "/shell/queue/$id" });
  const search = { kind, pipeline };
  const navigate = useNavigate();
  const lineup = useLineup(search);
  const { data: assignment, error, refetch } = useQuery(assignmentAPI(useProject(), id).query);

  const heldID = assignment?.status === "claimed" && assignment.id;
  useEffect(() => {
    if (heldID) {
      lineup.prepare();
    }
  }, [heldID, lineup]);

  async function moveOn(ending: Ending) {
    if (ending === "release") {
      return navigate({ to: "/queue", search });
    }
    if (ending === "skip") {
      lineup.skip(id);
    }
    try {
      const next = await lineup.take(id);
      if (next) {
        toast(said[ending]); // one can look much like the other
        return await navigate({ to: "/queue/$id", params: { id: next.id }, search });
      }
      toast(`${said[ending]} That was the last one for now.`);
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
    return <Desk key={id} parent={parent} assignment={assignment} loadError={error} onEnd={moveOn} />;
  }
  if (error) {
    return <Unavailable id={id} parent={parent} error={error} onRetry={refetch} onNext={() => moveOn("skip")} />;
  }
  return <Loading />;
}
