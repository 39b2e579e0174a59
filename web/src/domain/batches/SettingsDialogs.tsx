import { useState } from "react";
import { changes } from "@/api/changes";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { FieldRow } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { useFields } from "@/components/useFields";
import { estimate, hasSpentBudget } from "./format";
import type { AnyBatch, BatchKind, Controls } from "./kind";
import { BudgetFields, OtherFields, TrialField } from "./SettingsFields";
import { readSettings, settingsForm } from "./settings";

type Props = { batch: AnyBatch; kind: BatchKind; controls: Controls; onClose: () => void };

/** Holds a form of a batch's settings. `changed` gives those that differ from when it was opened. */
function useSettings(batch: AnyBatch) {
  const [opened] = useState(() => settingsForm(batch));
  const [form, bind] = useFields(opened);
  return { bind, changed: () => changes(readSettings(opened), readSettings(form)) };
}

/** Changes a batch's pace, trial and budget. It sends only the settings that were changed. */
export function SettingsDialog({ batch, kind, controls, onClose }: Props) {
  const { bind, changed } = useSettings(batch);
  const save = useChange(controls.stale, () => controls.save(changed()), onClose);
  return (
    <FormDialog
      size="lg"
      title={`${kind.name} settings`}
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <OtherFields kind={kind} bind={bind} />
      <FieldRow>
        <TrialField kind={kind} bind={bind} />
        <BudgetFields bind={bind} />
      </FieldRow>
    </FormDialog>
  );
}

/** Resumes a batch that its budget has paused, and lets the budget be raised first. */
export function BudgetDialog({ batch, kind, controls, onClose }: Props) {
  const { bind, changed } = useSettings(batch);
  const noun = kind.name.toLowerCase();
  const resume = useChange(
    controls.stale,
    // A resume would otherwise end a trial too.
    () => controls.resume({ try: batch.try, ...changed() }),
    onClose,
  );
  return (
    <FormDialog
      title={hasSpentBudget(batch) ? "Resume with a new budget" : `Resume the ${noun}`}
      description={`${sentence(batch.message)}. A budget is for the whole ${noun}, including what it has spent. ${estimate(batch, kind)}`}
      submitLabel="Resume"
      status={resume}
      onSubmit={resume.mutate}
      onClose={onClose}
    >
      <FieldRow>
        <BudgetFields bind={bind} />
      </FieldRow>
    </FormDialog>
  );
}
