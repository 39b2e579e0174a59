import { Link } from "@tanstack/react-router";
import { ListChecks } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { useAccess } from "@/session/access";
import type { Runs } from "./filter";
import type { Summary } from "./queries";

/** Reports whether a judge has given the score to any of a summary's runs. */
export function isJudged(summary?: Summary | null): boolean {
  return summary?.sources.some(({ source, runs }) => source === "judge" && runs > 0) ?? false;
}

type Props = { name: string; runs: Runs; judged: boolean; size?: "sm" };

/** Opens the queue, for a person who may score. If there is a judge, it keeps to the runs that count toward agreement. */
export function QueueLink({ name, runs: { prompt, batch }, judged, size }: Props) {
  const search = { prompt, batch, judged: judged || undefined };
  return (
    useAccess().canScore && (
      <Link to="/scores/$name/queue" params={{ name }} search={search} className={buttonClass({ size })}>
        <ListChecks aria-hidden />
        Score runs
      </Link>
    )
  );
}
