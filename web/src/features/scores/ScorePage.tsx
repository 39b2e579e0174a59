import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Gauge } from "lucide-react";
import type { Schemas } from "@/api/client";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Empty, Loaded, NotLoaded } from "@/components/States";
import { GivenScore } from "@/domain/runs/scores/GivenScore";
import { useProject } from "@/session/access";
import { AgreementFigures } from "./AgreementFigures";
import { type Filter, readFilter } from "./filter";
import { isJudged, QueueLink } from "./QueueLink";
import { agreementQuery, summaryQuery } from "./queries";
import { ScoredRuns } from "./ScoredRuns";
import { ScoreFilters } from "./ScoreFilters";
import styles from "./Scores.module.css";
import { Tallies } from "./Tallies";

const route = getRouteApi("/shell/scores/$name");

/** One score: its means, how far its judge agrees with people if it has one, and its runs. */
export function ScorePage() {
  const { name } = route.useParams();
  const filter = readFilter(route.useSearch());
  const navigate = route.useNavigate();
  const query = useQuery(summaryQuery(useProject(), name, filter));
  const parent = (
    <Link to="/scores" search={filter} activeOptions={{ exact: true }}>
      Scores
    </Link>
  );
  return (
    <>
      <PageHeader title={name} parent={parent}>
        <QueueLink name={name} runs={filter} judged={isJudged(query.data)} />
      </PageHeader>
      <PageBody>
        <ScoreFilters filter={filter} onFilter={(next) => navigate({ search: readFilter(next), replace: true })} />
        <Loaded query={query}>
          {(summary) =>
            summary ? (
              <>
                <Section title="Means" description={summary.question}>
                  <Tallies summary={summary} />
                </Section>
                {isJudged(summary) && <JudgeAndPeople name={name} filter={filter} />}
                <ScoredRuns name={name} filter={filter} />
              </>
            ) : (
              <Empty icon={Gauge} title="None of these runs has this score" />
            )
          }
        </Loaded>
      </PageBody>
    </>
  );
}

function JudgeAndPeople({ name, filter }: { name: string; filter: Filter }) {
  const query = useInfiniteQuery(agreementQuery(useProject(), name, filter));
  const agreement = query.data?.pages[0];
  const differences = query.data?.pages.flatMap((page) => page.differences) ?? [];
  return (
    <>
      <Section title="Agreement">
        {agreement ? <AgreementFigures agreement={agreement} /> : <NotLoaded query={query} />}
      </Section>
      {differences.length > 0 && (
        <Section title="Where they differ">
          <ul className={styles.differences}>
            {differences.map((difference) => (
              <Difference key={difference.run_id} {...difference} />
            ))}
          </ul>
          <ShowMore pages={query} className={styles.more}>
            Show older runs
          </ShowMore>
        </Section>
      )}
    </>
  );
}

/** A run, with the judge's reason beside people's comments. */
function Difference({ run_id, judge, people }: Schemas["ScoreDifference"]) {
  return (
    <li>
      <p className="truncate">
        <Link to="/runs/$id" params={{ id: run_id }}>
          {run_id}
        </Link>
      </p>
      <GivenScore score={judge} />
      <div>
        {people.map((score) => (
          <GivenScore key={score.given_by} score={score} />
        ))}
      </div>
    </li>
  );
}
