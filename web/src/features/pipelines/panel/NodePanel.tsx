import { Eye, Trash2 } from "lucide-react";
import { Dialog, DialogBody } from "@/components/Dialog";
import { DialogButton } from "@/components/DialogButton";
import { Field, FieldRow } from "@/components/Field";
import { Input } from "@/components/Input";
import { NumberInput } from "@/components/NumberInput";
import { Switch } from "@/components/Switch";
import { Textarea } from "@/components/Textarea";
import { needsPerson, type PipelineNode, takenIDs } from "@/domain/pipelines/document";
import shared from "../Builder.module.css";
import { useBuilder } from "../context";
import { editNode, renameNode } from "../edits";
import { faultAt, pathOf } from "../faults";
import { kinds } from "../labels";
import { NameField } from "../NameField";
import { Pane } from "../Pane";
import { contributorAt, Preview } from "../Preview";
import { RemoveNodeDialog } from "../RemoveNodeDialog";
import { Branches } from "./Branches";
import { FieldList } from "./FieldList";
import { TargetField } from "./TargetField";

type Props = { node: PipelineNode; at: number };

const nextLabels = { subtask: "Next", review: "On pass", gate: "Otherwise" };

function useNode(at: number) {
  const { edit, faults } = useBuilder();
  return {
    set: (change: Partial<PipelineNode>) => edit(editNode(at, (node) => ({ ...node, ...change }))),
    faultOf: (member: keyof PipelineNode) => faultAt(faults, `${pathOf({ node: at })}.${member}`),
  };
}

export function NodePanel({ node, at }: Props) {
  const { pipeline, edit, readOnly, open } = useBuilder();
  const { set, faultOf } = useNode(at);
  return (
    <Pane
      label="Node settings"
      title={kinds[node.kind].label}
      back={{ label: "Back to the pipeline", go: () => open({}) }}
      actions={<NodeActions node={node} />}
    >
      <div className={shared.scroller}>
        <fieldset disabled={readOnly} className={shared.fields}>
          <FieldRow>
            <NameField
              label="ID"
              name={node.id}
              taken={takenIDs(pipeline)}
              error={faultOf("id")}
              onRename={(id) => edit(renameNode(node.id, id))}
            />
            <Field label="Title" optional>
              <Input value={node.title ?? ""} onValue={(title) => set({ title: title || undefined })} />
            </Field>
          </FieldRow>
        </fieldset>
        <div className={shared.fields}>
          {node.kind === "gate" ? <Branches node={node} at={at} /> : <FieldList node={node} at={at} />}
        </div>
        <fieldset disabled={readOnly} className={shared.fields}>
          <TargetField label={nextLabels[node.kind]} at={at} exit="next" target={node.next} />
          {node.kind === "review" && <ReviewSettings node={node} at={at} />}
        </fieldset>
        {needsPerson(node) && (
          <fieldset disabled={readOnly} className={shared.fields}>
            <Field label="Instructions" optional hint={`For the ${contributorAt(node)}, in Markdown.`}>
              <Textarea
                rows={3}
                value={node.instructions ?? ""}
                onValue={(text) => set({ instructions: text || undefined })}
              />
            </Field>
            <Field label="Minutes that a claim lasts" error={faultOf("claim_minutes")}>
              <NumberInput placeholder="60" value={node.claim_minutes} onNumber={(n) => set({ claim_minutes: n })} />
            </Field>
          </fieldset>
        )}
      </div>
    </Pane>
  );
}

function NodeActions({ node }: { node: PipelineNode }) {
  const { pipeline, readOnly } = useBuilder();
  return (
    <>
      {needsPerson(node) && (
        <DialogButton size="sm" variant="ghost" icon={Eye} label="Preview">
          {(close) => (
            <Dialog title={`What the ${contributorAt(node)} sees`} onClose={close}>
              <DialogBody>
                <Preview node={node} />
              </DialogBody>
            </Dialog>
          )}
        </DialogButton>
      )}
      {!readOnly && pipeline.nodes.length > 1 && (
        <DialogButton iconOnly icon={Trash2} label="Delete node">
          {(close) => <RemoveNodeDialog node={node} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}

function ReviewSettings({ node, at }: Props) {
  const { set, faultOf } = useNode(at);
  return (
    <>
      <FieldRow>
        <TargetField label="On fail" at={at} exit="on_fail" target={node.on_fail} />
        <Field label="Max reworks" error={faultOf("max_reworks")}>
          <NumberInput placeholder="2" value={node.max_reworks} onNumber={(n) => set({ max_reworks: n })} />
        </Field>
      </FieldRow>
      <Switch
        label="People may review their own work"
        checked={node.self_review ?? false}
        onChecked={(checked) => set({ self_review: checked || undefined })}
      />
      <Switch
        label="Not for the task's other reviewers"
        checked={node.new_reviewer ?? false}
        onChecked={(checked) => set({ new_reviewer: checked || undefined })}
      />
    </>
  );
}
