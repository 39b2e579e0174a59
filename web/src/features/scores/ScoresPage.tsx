import { useInfiniteQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Gauge } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Empty, NotLoaded } from "@/components/States";
import { useProject } from "@/session/access";
import { type Filter, readFilter } from "./filter";
import { NewScore } from "./NewScore";
import { isJudged, QueueLink } from "./QueueLink";
import { summariesQuery } from "./queries";
import { ScoreFilters } from "./ScoreFilters";
import styles from "./Scores.module.css";
import { Tallies } from "./Tallies";

const route = getRouteApi("/shell/scores");

/** Each name that the project's runs have a score of, with its means. */
export function ScoresPage() {
  const filter = readFilter(route.useSearch());
  const navigate = route.useNavigate();
  const query = useInfiniteQuery(summariesQuery(useProject(), filter));
  const summaries = query.data?.pages.flatMap(({ items }) => items);
  return (
    <>
      <PageHeader title="Scores">
        <NewScore runs={filter} />
      </PageHeader>
      <PageBody>
        <ScoreFilters filter={filter} onFilter={(next) => navigate({ search: readFilter(next), replace: true })} />
        {!summaries && <NotLoaded query={query} />}
        {summaries?.length === 0 && <NoScores filter={filter} />}
        {summaries?.map((summary) => {
          const { name, question } = summary;
          const actions = (
            <>
              <Link to="/scores/$name" params={{ name }} search={filter} className={buttonClass({ size: "sm" })}>
                {isJudged(summary) ? "Agreement and runs" : "Runs"}
              </Link>
              <QueueLink name={name} runs={filter} judged={isJudged(summary)} size="sm" />
            </>
          );
          return (
            <Section key={name} title={name} description={question} actions={actions}>
              <Tallies summary={summary} />
            </Section>
          );
        })}
        <ShowMore pages={query} className={styles.more}>
          Show more scores
        </ShowMore>
      </PageBody>
    </>
  );
}

function NoScores({ filter }: { filter: Filter }) {
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <Empty icon={Gauge} title={isFiltered ? "None of these runs has a score" : "No scores yet"}>
      A score says how well a run went. People and applications can give one. So can a suite, or a prompt's monitor,
      which scores a share of its runs as they end.
    </Empty>
  );
}
