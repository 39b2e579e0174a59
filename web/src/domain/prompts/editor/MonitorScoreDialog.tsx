import { useMutation } from "@tanstack/react-query";
import { faultUnder, hasStatus, Problem } from "@/api/problem";
import { Dialog, DialogBody } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Segmented } from "@/components/Segmented";
import { Textarea } from "@/components/Textarea";
import { type Bind, useFields } from "@/components/useFields";
import { sources } from "@/domain/runs/scores/format";
import { useProject } from "@/session/access";
import type { Score } from "../document";
import { validatePrompt } from "../queries";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { ModelPicker } from "./ModelPicker";

const kinds = ["judge", "cel", "code"] as const;

type Kind = (typeof kinds)[number];

/** It has the text of every kind, so that switching back restores what was typed. */
type Fields = { name: string; kind: Kind; model: string; question: string; cel: string; code: string };

export function kindOf(score: Score): Kind {
  return kinds.find((kind) => score[kind]) ?? "judge";
}

function fieldsOf(score: Score, model: string): Fields {
  const { name, judge, cel = "", code = "def score(run, case):\n    return " } = score;
  return { name, kind: kindOf(score), model, question: "", ...judge, cel, code };
}

function scoreOf({ name, kind, model, question, ...texts }: Fields): Score {
  if (kind !== "judge" && texts[kind].trim() === "") {
    throw Problem.invalid(kind, "is required");
  }
  return { name: name.trim(), [kind]: kind === "judge" ? { model, question } : texts[kind] };
}

/** Throws the fault that a save would find in one score. Faults of the prompt's model are left for the save. */
async function validateScore(project: string, model: string, score: Score) {
  const messages = [{ role: "user" as const, content: "Hello" }];
  try {
    await validatePrompt(project, { name: "trial", model, messages, monitor: { sample: 1, scores: [score] } });
  } catch (error) {
    const fault = hasStatus(error, 422) ? faultUnder(error as Error, "monitor.scores[0]") : error;
    if (fault) {
      throw fault;
    }
  }
}

type Props = {
  /** The prompt's, with which a new judge starts. */
  model: string;
  scores: Score[];
  /** Past the end for a new score. */
  index: number;
  onApply: (scores: Score[]) => void;
  onClose: () => void;
};

/** Defines one of a monitor's scores. */
export function MonitorScoreDialog({ model, scores, index, onApply, onClose }: Props) {
  const project = useProject();
  const { readOnly } = useEditing();
  const [fields, bind] = useFields(() => fieldsOf(scores[index] ?? { name: "" }, model));
  const apply = useMutation({
    async mutationFn() {
      const score = scoreOf(fields);
      if (scores.some(({ name }, i) => name === score.name && i !== index)) {
        throw Problem.invalid("name", "is that of another score of this monitor");
      }
      await validateScore(project, model, score);
      return scores.toSpliced(index, 1, score);
    },
  });

  const title = scores[index]?.name ?? "Add a score";
  const controls = (
    <fieldset disabled={readOnly} className={styles.scoreFields}>
      <Field label="Name" name="name">
        <Input {...bind("name")} />
      </Field>
      <Field label="Given by">
        <Segmented
          label="Given by"
          options={kinds.map((value) => ({ value, label: sources[value].one }))}
          {...bind("kind")}
        />
      </Field>
      <Definition kind={fields.kind} bind={bind} />
    </fieldset>
  );
  if (readOnly) {
    return (
      <Dialog title={title} onClose={onClose}>
        <DialogBody>{controls}</DialogBody>
      </Dialog>
    );
  }
  const onSuccess = (changed: Score[]) => {
    onApply(changed);
    onClose();
  };
  return (
    <FormDialog
      title={title}
      submitLabel="Apply"
      status={apply}
      onSubmit={() => apply.mutate(undefined, { onSuccess })}
      onClose={onClose}
    >
      {controls}
    </FormDialog>
  );
}

function Definition({ kind, bind }: { kind: Kind; bind: Bind<Fields> }) {
  switch (kind) {
    case "judge":
      return (
        <>
          <Field label="Judge's model" name="judge.model">
            <ModelPicker disabled={false} {...bind("model")} />
          </Field>
          <Field label="Question" name="judge.question" hint="One that yes or no answers, where yes is good.">
            <Textarea rows={3} placeholder="Was the problem solved?" {...bind("question")} />
          </Field>
        </>
      );
    case "cel":
      return (
        <Field
          label="CEL expression"
          name="cel"
          hint="It gives a number, true or false, from answer, json, variables, calls, rounds, tokens, cost_usd and latency_ms."
        >
          <Textarea mono placeholder="size(answer) < 400" {...bind("cel")} />
        </Field>
      );
    case "code":
      return (
        <Field
          label="Code"
          name="code"
          hint="It runs in the sandbox, and returns a number or a bool, or that and a reason."
        >
          <Textarea mono rows={6} {...bind("code")} />
        </Field>
      );
  }
}
