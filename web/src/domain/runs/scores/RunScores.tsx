import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Pencil } from "lucide-react";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Page";
import { idOf, useAccess } from "@/session/access";
import { GivenScore } from "./GivenScore";
import { type RunScore, runScoresQuery, scoresKey, withdrawScore } from "./queries";
import { ScoreDialog } from "./ScoreDialog";
import styles from "./Scores.module.css";

/** A run's scores, by name. It shows nothing if there are none. */
export function RunScores({ runID }: { runID: string }) {
  const { project, session, canScore } = useAccess();
  const { data: scores, error } = useQuery(runScoresQuery(project, runID));
  if (!scores?.length) {
    return !scores && error && <Notice tone="warning">The run's scores could not be loaded: {error.message}</Notice>;
  }
  const names = [...new Set(scores.map(({ name }) => name))];
  return (
    <Section title="Scores">
      <ul className={styles.names}>
        {names.map((name) => {
          const named = scores.filter((score) => score.name === name);
          return (
            <li key={name} aria-label={name}>
              <div className={styles.name}>
                <Link to="/scores/$name" params={{ name }}>
                  {name}
                </Link>
                <p>{named.find(({ question }) => question)?.question}</p>
              </div>
              <div className={styles.givers}>
                {named.map((score) => (
                  <GivenScore key={score.given_by ?? ""} score={score}>
                    {canScore && score.given_by === idOf(session) && <OwnActions runID={runID} score={score} />}
                  </GivenScore>
                ))}
              </div>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function OwnActions({ runID, score }: { runID: string; score: RunScore }) {
  const { project } = useAccess();
  return (
    <div className={styles.own}>
      <DialogButton iconOnly label="Change" icon={Pencil}>
        {(close) => <ScoreDialog runID={runID} earlier={score} onClose={close} />}
      </DialogButton>
      <DeleteButton
        verb="Withdraw"
        what={`your score for ${score.name}`}
        consequence="Its value and its comment will be gone."
        stale={scoresKey}
        remove={() => withdrawScore(project, runID, score.name)}
      />
    </div>
  );
}
