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
  /** Needed where the values would not say what they are. */
  headings?: string[];
  blank: Row;
  value: Row[];
  onValue: (rows: Row[]) => void;
  children: (row: Row, change: (fields: Partial<Row>) => void, index: number) => ReactNode;
};

/** A list in a form, to which rows can be added and from which they can be removed. */
export function RowsField<Row>({
  label,
  hint,
  noun,
  columns,
  headings,
  blank,
  value: rows,
  onValue,
  children,
}: Props<Row>) {
  const grid = { gridTemplateColumns: `${columns} var(--control)` };
  return (
    <fieldset className={styles.rows}>
      <legend>{label}</legend>
      {hint && <p>{hint}</p>}
      {headings && rows.length > 0 && (
        <div aria-hidden className={styles.headings} style={grid}>
          {headings.map((heading) => (
            <span key={heading}>{heading}</span>
          ))}
        </div>
      )}
      {rows.map((row, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity, and no state of its own
        <div key={i} className={styles.row} style={grid}>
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
