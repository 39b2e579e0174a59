import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { printJSON } from "@/api/json";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { Markdown } from "@/components/markdown/Markdown";
import { Notice } from "@/components/Notice";
import { Textarea } from "@/components/Textarea";
import { type Answer, type Assignment, asTyped, type FormField, typedIn } from "./answer";
import { FieldControl } from "./FieldControl";
import { FieldNotes } from "./FieldNotes";
import { FieldValue } from "./FieldValue";
import styles from "./Form.module.css";
import { isFileValue, TaskFiles } from "./TaskFiles";

type Props = {
  assignment: Pick<Assignment, "kind" | "instructions" | "fields"> & Partial<Assignment>;
  answer: Answer;
  /** Without it, there is nothing to edit. */
  onAnswer?: (answer: Answer) => void;
  /** Without it, nothing can be generated anew. */
  onRegenerate?: (field: string) => void;
};

/** All that a tasker or a reviewer sees of a task. A Form around it marks the field that a refusal names. */
export function AssignmentForm({ assignment, answer, onAnswer, onRegenerate }: Props) {
  const { id, kind, instructions, fields, review_reason } = assignment;
  const editable = onAnswer
    ? fields.filter(({ use, regeneration }) => use !== "read" && regeneration !== "running")
    : [];
  const notes = (field: FormField) => (
    <>
      {id && field.files && field.files.length > 0 && (
        <TaskFiles
          label={`Files of ${field.label}`}
          files={field.files}
          routeOf={({ name }) => ["assignments", id, "fields", field.name, "files", name]}
        />
      )}
      <FieldNotes field={field} onRegenerate={onRegenerate} />
    </>
  );
  const given = fields.filter((field) => !editable.includes(field));
  return (
    <div className={styles.form}>
      {instructions && (
        <section aria-label="Instructions">
          <Markdown text={instructions} />
        </section>
      )}
      {review_reason && (
        <Notice tone="warning" title={kind === "review" ? "The last review failed" : "Sent back by a reviewer"}>
          <span className={styles.text}>{review_reason}</span>
        </Notice>
      )}
      {given.length > 0 && (
        <dl className={styles.given}>
          {given.map((field) => (
            <GivenField key={field.name} assignmentID={id} field={field} notes={notes(field)} />
          ))}
        </dl>
      )}
      {editable.map((field) => (
        <EditableField
          key={field.name}
          field={field}
          notes={notes(field)}
          value={typedIn(field, answer)}
          onValue={(value) => onAnswer?.({ ...answer, fields: { ...answer.fields, [field.name]: value } })}
        />
      ))}
      {kind === "review" && onAnswer && <Failure assignment={assignment} answer={answer} onAnswer={onAnswer} />}
    </div>
  );
}

/** What a reviewer gives to fail a task. */
function Failure({ assignment, answer, onAnswer }: Required<Omit<Props, "onRegenerate">>) {
  const { regenerate = [] } = answer;
  const hasCorrection = (field: FormField) =>
    isCorrected(field, typedIn(field, answer)) || regenerate.includes(field.name);
  const corrected = assignment.fields.filter((field) => field.reworked && hasCorrection(field));
  const effect =
    assignment.on_fail === "quarantine" ? "That quarantines this task." : "Whoever reworks the task sees it.";
  const choose = (name: string, anew: boolean) =>
    onAnswer({ ...answer, regenerate: anew ? [...regenerate, name] : regenerate.filter((other) => other !== name) });
  return (
    <div className={styles.field}>
      <Field label="Reason" name="reason" hint={`Needed to fail the review. ${effect}`}>
        <Textarea dir="auto" value={answer.reason ?? ""} onValue={(reason) => onAnswer({ ...answer, reason })} />
      </Field>
      {corrected.map(({ name, label }) => (
        <Checkbox
          key={name}
          label={`If it fails, drop the correction of ${label} and generate that anew`}
          checked={regenerate.includes(name)}
          onChecked={(anew) => choose(name, anew)}
        />
      ))}
    </div>
  );
}

function originalOf({ original, value }: FormField): unknown {
  return original === undefined ? value : original;
}

function isCorrected(field: FormField, typed: unknown): boolean {
  return field.use === "correct" && typed !== asTyped(field, originalOf(field));
}

type GivenProps = { assignmentID?: string; field: FormField; notes: ReactNode };

function GivenField({ assignmentID, field, notes }: GivenProps) {
  return (
    <div>
      <dt>{field.label}</dt>
      <dd className={styles.field}>
        {assignmentID && field.type === "file" && isFileValue(field.value) ? (
          <TaskFiles
            label={field.label}
            files={[field.value]}
            routeOf={() => ["assignments", assignmentID, "input-files", field.name]}
          />
        ) : (
          <FieldValue type={field.type} max={field.max} value={field.value} />
        )}
        {field.original !== undefined && <Original field={field} value={field.original} />}
        {notes}
      </dd>
    </div>
  );
}

type EditableProps = { field: FormField; notes: ReactNode; value: unknown; onValue: (value: unknown) => void };

function EditableField({ field, notes, value, onValue }: EditableProps) {
  const { name, label, use, optional, schema } = field;
  const original = originalOf(field);
  const corrected = isCorrected(field, value);
  return (
    <div className={styles.field} data-use={use}>
      <Field
        label={label}
        name={`fields.${name}`}
        optional={optional}
        hint={use === "correct" && !corrected ? "Generated. You may correct it." : undefined}
      >
        <FieldControl field={field} value={value} onValue={onValue} />
      </Field>
      {corrected && <Original field={field} value={original} onRestore={() => onValue(asTyped(field, original))} />}
      {schema !== undefined && (
        <Disclosure summary="Schema">
          <FieldValue type="code" value={printJSON(schema, 2)} />
        </Disclosure>
      )}
      {notes}
    </div>
  );
}

type OriginalProps = { field: FormField; value: unknown; onRestore?: () => void };

function Original({ field, value, onRestore }: OriginalProps) {
  return (
    <figure className={styles.original}>
      <figcaption>
        Original
        {onRestore && (
          <Button size="sm" variant="ghost" icon={Undo2} aria-label={`Restore ${field.label}`} onClick={onRestore}>
            Restore
          </Button>
        )}
      </figcaption>
      <FieldValue type={field.type} max={field.max} value={value} />
    </figure>
  );
}
