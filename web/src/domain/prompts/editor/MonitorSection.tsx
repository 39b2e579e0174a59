import { Gauge, Plus } from "lucide-react";
import { memo, useState } from "react";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { NumberInput } from "@/components/NumberInput";
import { sources } from "@/domain/runs/scores/format";
import type { PromptSetup, Score } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { EditorSection } from "./EditorSection";
import { kindOf, MonitorScoreDialog } from "./MonitorScoreDialog";
import { Row } from "./Row";

/** The share of runs that a new monitor scores. It is small, as a judge costs money. */
const firstSample = 0.1;

/** The scores that a share of the prompt's runs get. The monitor comes with its first score, and goes with its last. */
export const MonitorSection = memo(function MonitorSection({ model, monitor }: Pick<PromptSetup, "model" | "monitor">) {
  const { set, readOnly } = useEditing();
  const [open, setOpen] = useState<number>(); // past the end for a new score
  const scores = monitor?.scores ?? [];
  const setScores = (scores: Score[]) =>
    set({ monitor: scores.length > 0 ? { sample: monitor?.sample ?? firstSample, scores } : undefined });
  if (readOnly && !monitor) {
    return null;
  }

  const add = (
    <Button size="sm" variant="ghost" icon={Plus} onClick={() => setOpen(scores.length)}>
      Add Score
    </Button>
  );
  return (
    <EditorSection title="Monitor" action={add} detail={!monitor && "Scores a share of the runs"}>
      {monitor && (
        <div className={styles.card}>
          <ul className={styles.rows}>
            {scores.map((score, i) => (
              <Row
                key={score.name}
                icon={Gauge}
                name={score.name}
                description={score.judge?.question ?? score.cel ?? ""}
                path={`monitor.scores[${i}]`}
                badges={<Badge>{sources[kindOf(score)].one}</Badge>}
                onOpen={() => setOpen(i)}
                onRemove={() => setScores(scores.toSpliced(i, 1))}
              />
            ))}
          </ul>
          <Field
            label="Sample"
            name="monitor.sample"
            hint="The share of runs that are scored: 0.1 is one in ten, and 1 is all."
            className={styles.sample}
          >
            <NumberInput
              placeholder=""
              disabled={readOnly}
              value={monitor.sample}
              // A blank one is left out of the document, which the server then refuses by this field.
              onNumber={(sample) => set({ monitor: { ...monitor, sample: sample as number } })}
            />
          </Field>
        </div>
      )}
      {open !== undefined && (
        <MonitorScoreDialog
          model={model}
          scores={scores}
          index={open}
          onApply={setScores}
          onClose={() => setOpen(undefined)}
        />
      )}
    </EditorSection>
  );
});
