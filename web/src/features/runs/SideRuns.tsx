import { queryOptions, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, body } from "@/api/client";
import { hasStatus } from "@/api/problem";
import { Notice } from "@/components/Notice";
import { originQuery } from "@/domain/runs/queries";
import { isInCheck, type RunSummary } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";
import type { Filter } from "./filter";

/** Fetches the newest side runs that a filter finds. */
export function sideRunsQuery(project: string, filter: Pick<Filter, "side_run" | "of_run"> & { limit: number }) {
  const query = { project, ...filter };
  return queryOptions({
    queryKey: ["runs", query],
    queryFn: () => body(api.GET("/api/v1/runs", { params: { query } })),
  });
}

const parts = { judge: "the judge", simulator: "a simulator of a tool", user: "the simulated user" };

/** Says which run a side run works for, and as what. */
export function SideRunNotice({ summary: { side_run = "judge", of_run = "" } }: { summary: RunSummary }) {
  const origin = useQuery({ ...originQuery(useProject(), of_run), staleTime: 0 }); // only to see that it is there
  const link = (
    <Link to="/runs/$id" params={{ id: of_run }}>
      {of_run}
    </Link>
  );
  return (
    <Notice>
      <p>
        This is {parts[side_run]} for {hasStatus(origin.error, 404) ? "a run that has been removed" : link}.
      </p>
    </Notice>
  );
}

/** Says so if models have played a try's user or its tools. Its judges are with its scores. */
export function SideRunsOf({ summary }: { summary: RunSummary }) {
  const { data } = useQuery({
    ...sideRunsQuery(useProject(), { of_run: summary.id, limit: 100 }),
    enabled: isInCheck(summary),
    refetchInterval: 5_000,
  });
  const has = (part: RunSummary["side_run"]) => data?.items.some(({ side_run }) => side_run === part);
  const played = [has("user") && "its user", has("simulator") && "some of its tools"].filter(Boolean);
  return (
    played.length > 0 && (
      <Notice>
        <p>
          A model has played {played.join(" and ")}, in{" "}
          <Link to="/runs" search={{ of_run: summary.id }}>
            side runs
          </Link>
          .
        </p>
      </Notice>
    )
  );
}
