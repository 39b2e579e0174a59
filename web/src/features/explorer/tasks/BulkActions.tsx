import { ArrowUpToLine, Ban, RotateCcw, Sparkles } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import paged from "@/components/paged/PagedList.module.css";
import { Select } from "@/components/Select";
import { toast } from "@/components/Toast";
import { useProject } from "@/session/access";
import type { TaskFilter } from "../filters";
import type { Pipeline } from "../PipelineTab";
import { resultsKey } from "../queries";
import { type Change, changeAll, report, targetsOf } from "./bulk";
import { llmFieldNames } from "./layout";
import type { Selection } from "./useSelection";

const actions = {
  retry: {
    label: "Retry",
    icon: RotateCcw,
    ask: (tasks: string) => `Retry ${tasks}?`,
    effect:
      "A failed task goes on from the field that failed. A quarantined task that you have picked gets one more rework. Other tasks are skipped.",
    done: "Retried",
  },
  regenerate: {
    label: "Generate again",
    icon: Sparkles,
    ask: (tasks: string) => `Generate a field again for ${tasks}?`,
    effect:
      "The latest version's prompt replaces the value, which is not reviewed again. If the run fails, the old value stays. Tasks that have not reached the field, are running or are claimed are skipped.",
    done: "Generating again for",
  },
  move: {
    label: "Move to latest",
    icon: ArrowUpToLine,
    ask: (tasks: string) => `Move ${tasks} to the latest version?`,
    effect:
      "Their values follow, under any new name or type. Tasks that have ended, or that do not fit that version, are skipped.",
    done: "Moved",
  },
  cancel: {
    label: "Cancel tasks",
    icon: Ban,
    ask: (tasks: string) => `Cancel ${tasks}?`,
    effect: "Their runs and assignments end, for good. Tasks that have ended are skipped.",
    done: "Cancelled",
  },
};

type Action = keyof typeof actions;

type Props = {
  pipeline: Pipeline;
  filter: TaskFilter;
  selection: Selection;
  /** Of the filter's tasks, if it is known. */
  total?: number;
  onDone: (outcome: Change) => void;
};

/** What can be done to the selected tasks. With none, it shows nothing. */
export function BulkActions(props: Props) {
  const { pipeline, selection } = props;
  const [asked, setAsked] = useState<Action>();
  const offered: Record<Action, boolean> = {
    retry: true,
    regenerate: llmFieldNames(pipeline.document).length > 0,
    move: pipeline.version > 1,
    cancel: true,
  };
  return (
    <>
      {selection.ids.length > 0 && (
        <>
          <p>
            <strong>{selection.isAll ? "All" : selection.ids.length.toLocaleString("en")} selected</strong>
          </p>
          {(Object.keys(actions) as Action[])
            .filter((action) => offered[action])
            .map((action) => (
              <Button key={action} size="sm" icon={actions[action].icon} onClick={() => setAsked(action)}>
                {actions[action].label}
              </Button>
            ))}
          <Button size="sm" variant="ghost" className={paged.end} onClick={() => selection.selectAll(false)}>
            Deselect
          </Button>
        </>
      )}
      {asked && <Confirmation action={asked} onClose={() => setAsked(undefined)} {...props} />}
    </>
  );
}

function Confirmation({ action, onClose, ...props }: Props & { action: Action; onClose: () => void }) {
  const { pipeline, filter, selection, total, onDone } = props;
  const { label, ask, effect, done } = actions[action];
  const fields = llmFieldNames(pipeline.document);
  const [field, setField] = useState(fields[0] ?? "");
  const [replace, setReplace] = useState(false);
  const [sendAgain, setSendAgain] = useState(false);
  // Moving and regenerating take tasks to a version. Retrying and cancelling leave each on its own.
  const takesVersion = action === "move" || action === "regenerate";
  const ref = takesVersion ? `${pipeline.name}@${pipeline.version}` : pipeline.name;
  const params = { path: { ref }, query: { project: useProject() } };

  function act(target: TaskFilter) {
    switch (action) {
      case "regenerate": {
        const chosen = { ...target, field, replace_corrections: replace, send_again: sendAgain };
        return api.POST("/api/v1/pipelines/{ref}/tasks/regenerate", { params, body: chosen });
      }
      case "retry":
        return api.POST("/api/v1/pipelines/{ref}/tasks/retry", { params, body: { ...target, send_again: sendAgain } });
      default:
        return api.POST(`/api/v1/pipelines/{ref}/tasks/${action}`, { params, body: target });
    }
  }

  const change = useChange(
    resultsKey,
    () => changeAll(selection.isAll ? [filter] : targetsOf(selection.ids), (target) => body(act(target))),
    (outcome) => {
      onClose();
      selection.selectAll(false);
      onDone(outcome);
      toast(report(done, outcome));
    },
  );

  const startsRuns = action === "regenerate" || action === "retry";
  const size = selection.isAll ? total : selection.ids.length;
  return (
    <FormDialog
      size="sm"
      title={ask(size === undefined ? "all tasks that match" : count(size, "task"))}
      description={effect}
      submitLabel={label}
      cancelLabel={action === "cancel" ? "Go back" : undefined}
      danger={action === "cancel" || sendAgain}
      unsaved={false}
      status={change}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      {action === "regenerate" && (
        <>
          <Field label="Field" name="field">
            <Select value={field} options={fields.map((name) => ({ value: name, label: name }))} onValue={setField} />
          </Field>
          <Checkbox label="Replace people's corrections too" checked={replace} onChecked={setReplace} />
        </>
      )}
      {startsRuns && (
        <>
          <Checkbox label="Send writes again" checked={sendAgain} onChecked={setSendAgain} />
          <p className="muted">
            {sendAgain
              ? "New runs send all their writes, even those that the task has made: what was paid is paid again."
              : "A write that the task has made is not sent again. If it has made one, any other waits for approval."}
          </p>
        </>
      )}
    </FormDialog>
  );
}
