import { ArrowUp, Plus, X } from "lucide-react";
import { Button, IconButton } from "@/components/Button";
import { Field, FieldRow } from "@/components/Field";
import { NumberInput } from "@/components/NumberInput";
import { Textarea } from "@/components/Textarea";
import { type Branch, end, type PipelineNode, variablesAt } from "@/domain/pipelines/document";
import { unlessEmpty } from "@/domain/prompts/document";
import { inCEL } from "../cel";
import { useBuilder } from "../context";
import { editNode } from "../edits";
import { faultAt, faultsUnder, pathOf } from "../faults";
import { VariableList } from "../VariableList";
import styles from "./Panel.module.css";
import { TargetField } from "./TargetField";

export function Branches({ node, at }: { node: PipelineNode; at: number }) {
  const { pipeline, edit, faults, readOnly } = useBuilder();
  const { branches = [] } = node;
  const path = `${pathOf({ node: at })}.branches`;
  const own = faultsUnder(faults, path).filter(({ location }) => location === "");
  const set = (next: Branch[]) => edit(editNode(at, (last) => ({ ...last, branches: unlessEmpty(next) })));

  function branchFields(branch: Branch, i: number) {
    const change = (members: Partial<Branch>) => set(branches.with(i, { ...branch, ...members }));
    const ofBranch = faultsUnder(faults, `${path}[${i}]`);
    const ofTest = ofBranch.find(({ location }) => location === "" || location === "when");
    return (
      <fieldset key={i} disabled={readOnly} aria-label={`Branch ${i + 1}`} className={styles.branch}>
        <Field label="When" error={ofTest && faultAt([ofTest], ofTest.location)}>
          <Textarea
            mono
            rows={1}
            placeholder='answer.contains("refund")'
            value={branch.when ?? ""}
            onValue={(when) => change({ when: when || undefined })}
          />
        </Field>
        <FieldRow>
          <Field label="Share, from 0 to 1" error={faultAt(ofBranch, "sample")}>
            <NumberInput placeholder="All" value={branch.sample} onNumber={(sample) => change({ sample })} />
          </Field>
          <TargetField label="Go to" at={at} exit={i} target={branch.next} />
        </FieldRow>
        {!readOnly && (
          <div className={styles.corner}>
            {i > 0 && (
              <IconButton
                size="sm"
                icon={ArrowUp}
                label="Move branch up"
                onClick={() => set(branches.toSpliced(i, 1).toSpliced(i - 1, 0, branch))}
              />
            )}
            <IconButton size="sm" icon={X} label="Remove branch" onClick={() => set(branches.toSpliced(i, 1))} />
          </div>
        )}
      </fieldset>
    );
  }

  return (
    <div className={styles.group}>
      <h3>Branches</h3>
      <p className={styles.hint}>A task takes the first whose CEL expression holds, if it is in that branch's share.</p>
      <VariableList variables={variablesAt(pipeline, node).map(({ name }) => inCEL(name))} />
      {branches.map(branchFields)}
      {own.length > 0 && <p className={styles.fault}>{faultAt(own, "")}</p>}
      {!readOnly && (
        <Button size="sm" icon={Plus} onClick={() => set([...branches, { next: end }])}>
          Add branch
        </Button>
      )}
    </div>
  );
}
