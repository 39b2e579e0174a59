import { Sparkles } from "lucide-react";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import type { FormField } from "./answer";
import styles from "./Form.module.css";
import { ShownCalls } from "./ShownCalls";

type Props = { field: FormField; onRegenerate?: (field: string) => void };

/** What a person should know of a generated value: whether it is current, and the calls behind it. */
export function FieldNotes({ field, onRegenerate }: Props) {
  const { name, label, regeneration, stale } = field;
  const offer = onRegenerate && regeneration !== "running" && (
    <Button size="sm" icon={Sparkles} aria-label={`Generate ${label} anew`} onClick={() => onRegenerate(name)}>
      Generate anew
    </Button>
  );
  return (
    <>
      {regeneration && (
        <Notice tone={stale || regeneration === "failed" ? "warning" : "neutral"}>
          <div className={styles.offer}>
            {describe(field)}
            {offer}
          </div>
        </Notice>
      )}
      <ShownCalls calls={field.tool_calls} />
      {field.calls_withheld && (
        <p className="muted">
          This was generated before Tool History was on, so any calls are not shown. An owner can generate it again.
        </p>
      )}
    </>
  );
}

function describe({ regeneration, stale }: FormField): string {
  switch (regeneration) {
    case "running":
      return "It is being generated anew…";
    case "failed":
      return "It could not be generated anew, and is as it was. An owner can see why.";
    default:
      return stale
        ? "This is stale: a value that it was generated from has changed."
        : "The rework has kept this correction.";
  }
}
