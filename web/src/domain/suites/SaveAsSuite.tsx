import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { FlaskConical } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { DialogButton } from "@/components/DialogButton";
import { Field, FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { Input } from "@/components/Input";
import { Select } from "@/components/Select";
import { useFields, wholeNumber } from "@/components/useFields";
import { isBare } from "@/domain/runs/subject";
import { useAccess, useProject } from "@/session/access";
import { suitesQuery } from "./queries";

type Run = Pick<Schemas["RunSummary"], "id" | "prompt">;

/** Only the run of a prompt that has come to a whole answer can be a case. */
export function canBeCase(run: Schemas["RunSummary"]): boolean {
  const hasAnswer = ["answer", "round_limit", "budget"].includes(run.stop_reason);
  return run.status === "completed" && hasAnswer && !isBare(run);
}

function SaveButton({ children }: { children: (close: () => void) => ReactNode }) {
  return (
    useAccess().canEdit && (
      <DialogButton label="Save as suite" icon={FlaskConical}>
        {children}
      </DialogButton>
    )
  );
}

/** A button that saves runs as the cases of a suite. It shows nothing to a viewer, or if there are no runs. */
export function SaveRuns({ runs }: { runs: Run[] }) {
  const [first] = runs;
  return (
    first && (
      <SaveButton>
        {(close) => (
          <SaveDialog
            title={`Save ${count(runs.length, "run")} as a suite`}
            suggested={first.prompt}
            selection={() => ({ runs: runs.map(({ id }) => id) })}
            onClose={close}
          />
        )}
      </SaveButton>
    )
  );
}

type TasksProps = { pipeline: string; llmFields: string[]; filter: Schemas["PipelineTaskFilter"] };

/** A button that saves the runs behind one LLM field of the matching tasks as the cases of a suite. */
export function SaveTasks(props: TasksProps) {
  return props.llmFields.length > 0 && <SaveButton>{(close) => <TasksDialog {...props} onClose={close} />}</SaveButton>;
}

function TasksDialog({ pipeline, llmFields, filter, onClose }: TasksProps & { onClose: () => void }) {
  const [{ field, limit }, bind] = useFields({ field: llmFields[0] ?? "", limit: "" });
  return (
    <SaveDialog
      title={`Save ${Object.values(filter).some(Boolean) ? "the matching" : "the"} tasks as a suite`}
      suggested={pipeline}
      selection={() => ({ pipeline, field, filter, limit: wholeNumber("limit", limit) })}
      onClose={onClose}
    >
      <FieldRow>
        <Field label="LLM field" name="field" hint="The runs that generated it are saved.">
          <Select options={llmFields.map((value) => ({ value, label: value }))} {...bind("field")} />
        </Field>
        <Field label="Limit" name="limit" hint="The first so many, up to 10,000.">
          <Input inputMode="numeric" placeholder="100" {...bind("limit")} />
        </Field>
      </FieldRow>
    </SaveDialog>
  );
}

type DialogProps = {
  title: string;
  suggested: string;
  /** Throws the Problem of any of the children's fields. */
  selection: () => Omit<Schemas["SuiteSelection"], "name">;
  onClose: () => void;
  children?: ReactNode;
};

function SaveDialog({ suggested, selection, children, ...dialog }: DialogProps) {
  const project = useProject();
  const navigate = useNavigate();
  const listID = useId();
  const [typed, setTyped] = useState(suggested);
  const name = typed.trim();
  const { data: suites = [] } = useQuery(suitesQuery(project));
  const existing = suites.find((suite) => suite.name === name);
  const save = useMutation({
    mutationFn: async () =>
      body(api.POST("/api/v1/suite-recordings", { params: { query: { project } }, body: { name, ...selection() } })),
    onSuccess: ({ name }) => navigate({ to: "/suites/$name", params: { name } }),
  });
  return (
    <FormDialog
      description="Each run becomes a case, which keeps its tools' results and expects the same calls and rounds."
      submitLabel={existing ? "Add to suite" : "Save"}
      status={save}
      onSubmit={save.mutate}
      {...dialog}
    >
      <Field
        label="Suite"
        name="name"
        hint={
          existing
            ? `It has ${count(existing.cases, "case")} already, and keeps its prompt and model.`
            : "A new name, or that of a suite to add to. A new suite tests the saved prompt, on the runs' model if they share one."
        }
      >
        <Input list={listID} value={typed} onValue={setTyped} />
      </Field>
      <datalist id={listID}>
        {suites.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
      {children}
    </FormDialog>
  );
}
