import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { facts } from "@/components/format";
import { Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Segmented } from "@/components/Segmented";
import { NotLoaded } from "@/components/States";
import { GivenScore } from "@/domain/runs/scores/GivenScore";
import { useProject } from "@/session/access";
import type { Filter } from "./filter";
import { scoredRunsQuery } from "./queries";
import styles from "./Scores.module.css";

const outcomes = [
  { value: "all", label: "All" },
  { value: "no", label: "Below 0.5" },
  { value: "error", label: "Errors" },
] as const;

/** The runs behind a score's means, newest first, each with its value and the reason for it. */
export function ScoredRuns({ name, filter }: { name: string; filter: Filter }) {
  const [shown, setShown] = useState<(typeof outcomes)[number]["value"]>("all");
  const query = useInfiniteQuery(scoredRunsQuery(useProject(), name, filter, shown === "all" ? undefined : shown));
  const listed = query.data?.pages.flatMap(({ items }) => items);
  return (
    <Section title="Runs" actions={<Segmented label="Show" options={outcomes} value={shown} onValue={setShown} />}>
      {!listed && <NotLoaded query={query} />}
      {listed?.length === 0 && <p className="muted">There are none.</p>}
      {listed && listed.length > 0 && (
        <ul className={styles.runs}>
          {listed.map(({ run_id, prompt, prompt_version, score }) => (
            <li key={`${run_id} ${score.given_by}`}>
              <p className="truncate">
                <Link to="/runs/$id" params={{ id: run_id }}>
                  {run_id}
                </Link>{" "}
                <span className="muted">{facts(prompt, prompt_version > 0 && `v${prompt_version}`)}</span>
              </p>
              <GivenScore score={score} />
            </li>
          ))}
        </ul>
      )}
      <ShowMore pages={query} className={styles.more}>
        Show older runs
      </ShowMore>
    </Section>
  );
}
