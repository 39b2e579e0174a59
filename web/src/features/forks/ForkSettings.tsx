import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { toolModes } from "@/domain/runs/status";
import type { RunSummary } from "@/domain/runs/transcript";
import styles from "./Forks.module.css";
import type { ForkPoint } from "./points";

type Tools = RunSummary["tools"];

type Props = {
  points: ForkPoint[];
  turn: number;
  onTurn: (turn: number) => void;
  tools: Tools;
  onTools: (tools: Tools) => void;
};

/** Where a fork begins, and what answers its calls. */
export function ForkSettings({ points, turn, onTurn, tools, onTools }: Props) {
  return (
    <>
      <div className={styles.settings}>
        <Field label="Go on from" name="turn">
          <Select
            value={String(turn)}
            options={points.map(({ turn, label }) => ({ value: String(turn), label }))}
            onValue={(value) => onTurn(Number(value))}
          />
        </Field>
        <Field label="Tools">
          <Segmented label="Tools" value={tools} options={toolModes} onValue={onTools} />
        </Field>
      </div>
      {tools === "live" ? (
        <Notice tone="warning">New calls reach their backends. Writes will be sent, even those sent before.</Notice>
      ) : (
        <p className={styles.aside}>No backend is called. A call that has no result yet waits for your answer.</p>
      )}
    </>
  );
}
