import { useQuery } from "@tanstack/react-query";
import { EyeOff, Trash2 } from "lucide-react";
import { useCallback } from "react";
import { DialogButton } from "@/components/DialogButton";
import { FormDialog } from "@/components/FormDialog";
import { Empty } from "@/components/States";
import { needsPerson, type PipelineField, type PipelineNode, readsOf, variablesAt } from "@/domain/pipelines/document";
import { promptQuery } from "@/domain/prompts/queries";
import { useProject } from "@/session/access";
import styles from "../Builder.module.css";
import { useBuilder } from "../context";
import { editField, editFields } from "../edits";
import { faultsUnder, pathOf } from "../faults";
import { Pane } from "../Pane";
import { contributorAt, Preview } from "../Preview";
import { FieldPrompt } from "./FieldPrompt";
import { FieldSettings } from "./FieldSettings";
import { Trial } from "./Trial";

type Props = { node: PipelineNode; at: number; field: PipelineField; index: number };

/** A field's settings, beside a trial of it or the form that it is part of. */
export function FieldEditor({ node, at, field, index }: Props) {
  const { pipeline, edit, faults, readOnly, open } = useBuilder();
  const change = useCallback(
    (to: (field: PipelineField) => PipelineField) => edit(editField(at, index, to)),
    [edit, at, index],
  );
  const editing = { field, change, faults: faultsUnder(faults, pathOf({ node: at, field: index })) };
  const variables = variablesAt(pipeline, node, index);
  const ref = typeof field.prompt === "string" ? field.prompt : "";
  const saved = useQuery({ ...promptQuery(useProject(), ref), enabled: ref !== "" });
  const reads = readsOf(typeof field.prompt === "string" ? saved.data?.document : field.prompt);
  const leave = () => open({ node: at });

  function remove() {
    edit(editFields(at, (fields) => fields.toSpliced(index, 1)));
    leave();
  }

  const deletion = (
    <DialogButton iconOnly icon={Trash2} label="Delete field">
      {(close) => (
        <FormDialog
          danger
          size="sm"
          title={`Delete the field ${field.name}?`}
          description="Prompts and gates that read it will be marked as faulty."
          submitLabel="Delete"
          onSubmit={remove}
          onClose={close}
        />
      )}
    </DialogButton>
  );
  return (
    <div className={styles.halves}>
      <Pane
        label="Field settings"
        title={`${node.id} › ${field.name}`}
        back={{ label: "Back to the node", go: leave }}
        actions={!readOnly && deletion}
        className={styles.subtle}
      >
        <div className={styles.scroller}>
          <FieldSettings {...editing} />
          {field.source === "llm" && <FieldPrompt {...editing} variables={variables} saved={saved.data} />}
        </div>
      </Pane>
      {field.source === "llm" && !readOnly ? (
        <Trial field={field} reads={variables.filter(({ name }) => reads.includes(name))} />
      ) : (
        <PreviewPane node={node} />
      )}
    </div>
  );
}

function PreviewPane({ node }: { node: PipelineNode }) {
  return (
    <Pane label="Preview" title={`What the ${contributorAt(node)} sees`}>
      {needsPerson(node) ? (
        <div className={styles.scroller}>
          <div className={styles.fields}>
            <Preview node={node} />
          </div>
        </div>
      ) : (
        <Empty icon={EyeOff} title="Nobody works at this node">
          A subtask waits for a tasker only if it has an input field.
        </Empty>
      )}
    </Pane>
  );
}
