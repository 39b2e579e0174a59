import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "./Button";
import styles from "./RowsField.module.css";

type Props<Row> = {
  label: string;
  hint?: ReactNode;
  /** What one row is, as in "Add header". */
  noun: string;
  /** The grid columns of a row's controls. */
  columns: string;
  blank: Row;
  value: Row[];
  onValue: (rows: Row[]) => void;
  children: (row: Row, change: (fields: Partial<Row>) => void, index: number) => ReactNode;
};

/** A list in a form, to which rows can be added and from which they can be removed. */
export function RowsField<Row>({ label, hint, noun, columns, blank, value: rows, onValue, children }: Props<Row>) {
  return (
    <fieldset className={styles.rows}>
      <legend>{label}</legend>
      {hint && <p>{hint}</p>}
      {rows.map((row, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity, and no state of its own
        <div key={i} className={styles.row} style={{ gridTemplateColumns: `${columns} auto` }}>
          {children(row, (fields) => onValue(rows.with(i, { ...row, ...fields })), i)}
          <IconButton label={`Remove ${noun}`} icon={X} onClick={() => onValue(rows.toSpliced(i, 1))} />
        </div>
      ))}
      <Button size="sm" icon={Plus} onClick={() => onValue([...rows, blank])}>
        Add {noun}
      </Button>
    </fieldset>
  );
}
