import { useQuery } from "@tanstack/react-query";
import { Gauge } from "lucide-react";
import { useId } from "react";
import { Problem } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { DialogButton } from "@/components/DialogButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Segmented } from "@/components/Segmented";
import { Textarea } from "@/components/Textarea";
import { useFields } from "@/components/useFields";
import { idOf, useAccess } from "@/session/access";
import { type Feedback, giveScore, type RunScore, runScoresQuery, scoresKey } from "./queries";

/** Lets a person who may do so give a run a score. */
export function ScoreButton({ runID }: { runID: string }) {
  return (
    useAccess().canScore && (
      <DialogButton label="Score" icon={Gauge}>
        {(close) => <ScoreDialog runID={runID} onClose={close} />}
      </DialogButton>
    )
  );
}

const answers = [
  { value: "yes", label: "Yes" },
  { value: "no", label: "No" },
  { value: "number", label: "A number" },
] as const;

type Fields = { name: string; answer: (typeof answers)[number]["value"]; number: string; comment: string };

function fieldsOf(earlier?: RunScore): Fields {
  const value = earlier?.value ?? 1;
  const answer = value === 1 ? "yes" : value === 0 ? "no" : "number";
  return { name: earlier?.name ?? "", answer, number: String(earlier?.value ?? ""), comment: earlier?.comment ?? "" };
}

function feedbackOf({ name, answer, number, comment }: Fields): Feedback {
  const value = answer === "number" ? Number(number.trim() || Number.NaN) : Number(answer === "yes");
  if (!Number.isFinite(value)) {
    throw Problem.invalid("value", "must be a number");
  }
  return { name: name.trim(), value, comment: comment.trim() };
}

type Props = { runID: string; earlier?: RunScore; onClose: () => void };

/** Gives a run a score, or changes the person's `earlier` one. */
export function ScoreDialog({ runID, earlier, onClose }: Props) {
  const { project, session } = useAccess();
  const [fields, bind] = useFields(() => fieldsOf(earlier));
  const save = useChange(scoresKey, async () => giveScore(project, runID, feedbackOf(fields)), onClose);
  const { data: scores = [] } = useQuery(runScoresQuery(project, runID));
  const isReplacing = scores.some(({ name, given_by }) => name === fields.name.trim() && given_by === idOf(session));
  const namesID = useId();
  const nameHint = isReplacing
    ? "You have given the run this score already. Saving replaces it."
    : "What you are rating, such as helpful. Take a judge's name to be compared with it.";
  return (
    <FormDialog
      title={earlier ? `Change your score for ${earlier.name}` : "Score this run"}
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!earlier && (
        <Field label="Name" name="name" hint={nameHint}>
          <Input list={namesID} {...bind("name")} />
          <datalist id={namesID}>
            {[...new Set(scores.map(({ name }) => name))].map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
      )}
      <Field label="Value">
        <Segmented label="Value" options={answers} {...bind("answer")} />
      </Field>
      {fields.answer === "number" && (
        <Field label="Number" name="value">
          <Input inputMode="decimal" {...bind("number")} />
        </Field>
      )}
      <Field label="Comment" name="comment" optional>
        <Textarea {...bind("comment")} />
      </Field>
    </FormDialog>
  );
}
