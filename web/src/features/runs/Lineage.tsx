import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { hasStatus } from "@/api/problem";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { CompareLink } from "@/domain/runs/CompareLink";
import { originQuery } from "@/domain/runs/queries";
import { isInCheck, type RunSummary } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";

/** Says what a run was forked from, and whether its calls were sent. Of any other run it says nothing. */
export function Lineage({ summary }: { summary: RunSummary }) {
  const { id, forked_from: from = "", kept_rounds = 0 } = summary;
  const project = useProject();
  const origin = useQuery({ ...originQuery(project, from), enabled: from !== "", staleTime: 0 }); // only to see that it is there
  const replayed = whatAnswers(summary);
  if (!from) {
    return replayed && <Notice>{replayed}</Notice>;
  }
  const link = (
    <Link to="/runs/$id" params={{ id: from }}>
      {from}
    </Link>
  );
  const isGone = hasStatus(origin.error, 404);
  return (
    <Notice action={!isGone && <CompareLink left={from} right={id} />}>
      <p>
        A fork of {isGone ? "a run that has been removed" : link}, with {count(kept_rounds, "round")} kept. {replayed}
      </p>
    </Notice>
  );
}

function whatAnswers(summary: RunSummary): string | undefined {
  if (summary.tools === "live" || summary.side_run) {
    return undefined;
  }
  return isInCheck(summary)
    ? "This is a try of a check. A recording or a mock answers its calls, and none is sent."
    : "Its tools answer from a recording, and no call is sent.";
}
