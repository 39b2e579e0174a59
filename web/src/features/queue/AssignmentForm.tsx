import { Undo2 } from "lucide-react";
import { Button } from "@/components/Button";
import { printJSON } from "@/components/code/json";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { Markdown } from "@/components/markdown/Markdown";
import { Notice } from "@/components/Notice";
import { Textarea } from "@/components/Textarea";
import { type Answer, type Assignment, asTyped, type FormField, typedIn } from "./answer";
import { FieldControl } from "./FieldControl";
import { FieldValue } from "./FieldValue";
import styles from "./Form.module.css";
import { ShownCalls } from "./ShownCalls";

type Props = {
  assignment: Pick<Assignment, "kind" | "instructions" | "fields"> & Partial<Assignment>;
  answer: Answer;
  /** Without it, there is nothing to edit. */
  onAnswer?: (answer: Answer) => void;
};

/** All that a tasker or a reviewer sees of a task. A Form around it marks the field that a refusal names. */
export function AssignmentForm({ assignment, answer, onAnswer }: Props) {
  const { kind, instructions, fields, review_reason } = assignment;
  const editable = onAnswer ? fields.filter(({ use }) => use !== "read") : [];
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
            <GivenField key={field.name} field={field} />
          ))}
        </dl>
      )}
      {editable.map((field) => (
        <EditableField
          key={field.name}
          field={field}
          value={typedIn(field, answer)}
          onValue={(value) => onAnswer?.({ ...answer, fields: { ...answer.fields, [field.name]: value } })}
        />
      ))}
      {kind === "review" && onAnswer && (
        <Field label="Reason" name="reason" hint="Needed to fail the review. Whoever reworks the task sees it.">
          <Textarea dir="auto" value={answer.reason ?? ""} onValue={(reason) => onAnswer({ ...answer, reason })} />
        </Field>
      )}
    </div>
  );
}

function GivenField({ field }: { field: FormField }) {
  return (
    <div>
      <dt>{field.label}</dt>
      <dd className={styles.field}>
        <FieldValue type={field.type} max={field.max} value={field.value} />
        {field.original !== undefined && <Original field={field} value={field.original} />}
        <ShownCalls calls={field.tool_calls} />
      </dd>
    </div>
  );
}

type EditableProps = { field: FormField; value: unknown; onValue: (value: unknown) => void };

function EditableField({ field, value, onValue }: EditableProps) {
  const { name, label, use, optional, schema } = field;
  const original = field.original === undefined ? field.value : field.original;
  const isCorrected = use === "correct" && value !== asTyped(field, original);
  return (
    <div className={styles.field} data-use={use}>
      <Field
        label={label}
        name={`fields.${name}`}
        optional={optional}
        hint={use === "correct" && !isCorrected ? "Generated. You may correct it." : undefined}
      >
        <FieldControl field={field} value={value} onValue={onValue} />
      </Field>
      {isCorrected && <Original field={field} value={original} onRestore={() => onValue(asTyped(field, original))} />}
      {schema !== undefined && (
        <Disclosure summary="Schema">
          <FieldValue type="code" value={printJSON(schema, 2)} />
        </Disclosure>
      )}
      <ShownCalls calls={field.tool_calls} />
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
