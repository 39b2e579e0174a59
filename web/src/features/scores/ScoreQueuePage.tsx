import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { CircleCheck, Lock } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { buttonClass } from "@/components/Button";
import { count, facts } from "@/components/format";
import { PageHeader } from "@/components/Page";
import layout from "@/components/Sheet.module.css";
import { Empty, Loaded, NotLoaded } from "@/components/States";
import { Time } from "@/components/Time";
import { Conversation } from "@/domain/runs/Conversation";
import { subjectOf } from "@/domain/runs/subject";
import { useAccess, useProject } from "@/session/access";
import { type QueueFilter, readQueueFilter } from "./filter";
import { NewScore } from "./NewScore";
import { summaryQuery } from "./queries";
import { ScoreFilters } from "./ScoreFilters";
import styles from "./Scores.module.css";
import { ScoringControls } from "./ScoringControls";
import { type Scoring, useScoring } from "./useScoring";

const route = getRouteApi("/shell/scores/$name/queue");

/** The runs that no person has given a score, one after another. It never shows what a judge has made of them. */
export function ScoreQueuePage() {
  const { canScore } = useAccess();
  const { name } = route.useParams();
  const filter = readQueueFilter(route.useSearch());
  const navigate = route.useNavigate();
  const parent = (
    <Link to="/scores" search={{ prompt: filter.prompt, batch: filter.batch }} activeOptions={{ exact: true }}>
      Scores
    </Link>
  );
  return (
    <>
      <PageHeader title={name} parent={parent}>
        <NewScore runs={filter} />
      </PageHeader>
      {canScore ? (
        <Queue key={JSON.stringify([name, filter])} name={name} filter={filter}>
          <ScoreFilters
            forQueue
            filter={filter}
            onFilter={(next) => navigate({ search: readQueueFilter(next), replace: true })}
          />
        </Queue>
      ) : (
        <Empty icon={Lock} title="You cannot score runs here">
          That takes the role of an owner, or of a reviewer who is also a viewer.
        </Empty>
      )}
    </>
  );
}

type QueueProps = { name: string; filter: QueueFilter };

function Queue({ name, filter, children: filters }: QueueProps & { children: ReactNode }) {
  const scoring = useScoring(name, filter);
  const { run, queue, position, length, scored } = scoring;
  const summary = useQuery({
    ...summaryQuery(useProject(), name, { prompt: filter.prompt, batch: filter.batch }),
    refetchInterval: false, // it is only for the judge's question
  });

  // With the focus on the sheet, the arrow keys scroll the conversation, and the letters are not typed anywhere.
  const sheet = useRef<HTMLElement>(null);
  const focusSheet = () => sheet.current?.focus({ preventScroll: true });
  // biome-ignore lint/correctness/useExhaustiveDependencies: each run is read from its top
  useLayoutEffect(() => {
    sheet.current?.scrollTo(0, 0);
    focusSheet();
  }, [position]);

  const total = `${length.toLocaleString("en")}${queue.hasNextPage ? "+" : ""}`;
  return (
    <div className={layout.work}>
      <div className={styles.bar}>
        {filters}
        <span className={styles.aside}>
          {facts(run && `Run ${position + 1} of ${total}`, scored > 0 && `${scored} scored`)}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus */}
      <section ref={sheet} aria-label="Run" tabIndex={0} className={layout.sheet}>
        <div>
          {run && <QueuedRun key={run.id} {...scoring} />}
          {!run && (scoring.isOver ? <End name={name} filter={filter} {...scoring} /> : <NotLoaded query={queue} />)}
        </div>
      </section>
      {length > 0 && (
        <footer className={layout.footer}>
          <div>
            <ScoringControls
              scoring={scoring}
              question={summary.data?.question ?? `${name}?`}
              onCommented={focusSheet}
            />
          </div>
        </footer>
      )}
    </div>
  );
}

function QueuedRun({ transcript }: Scoring) {
  return (
    <Loaded query={transcript}>
      {(loaded) =>
        loaded.summary && (
          <>
            <p className={styles.aside}>
              {subjectOf(loaded.summary).name} · <Time at={loaded.summary.created_at} /> ·{" "}
              <Link to="/runs/$id" params={{ id: loaded.summary.id }} target="_blank">
                Open in a new tab
              </Link>
            </p>
            <Conversation transcript={loaded} summary={loaded.summary} />
          </>
        )
      }
    </Loaded>
  );
}

function End({ name, filter: { prompt, batch, judged }, length, scored }: QueueProps & Scoring) {
  const link = (
    <Link to="/scores/$name" params={{ name }} search={{ prompt, batch }} className={buttonClass()}>
      See the results
    </Link>
  );
  if (length === 0) {
    return (
      <Empty icon={CircleCheck} title="No run waits for this score" action={link}>
        The queue holds the completed runs that {judged && "a judge has given it, and that "}no person or application
        has given it.
      </Empty>
    );
  }
  return (
    <Empty icon={CircleCheck} title="That was the last run" action={link}>
      You have scored {count(scored, "run")}
      {scored < length && `, and skipped ${(length - scored).toLocaleString("en")}`}.
    </Empty>
  );
}
