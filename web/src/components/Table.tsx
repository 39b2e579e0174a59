import clsx from "clsx";
import type { ReactNode } from "react";
import styles from "./Table.module.css";

export type Column<Row> = {
  header: string;
  hideHeader?: boolean;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  align?: "end";
  cell: (row: Row) => ReactNode;
};

type Props<Row> = { label: string; columns: Column<Row>[]; rows: readonly Row[]; rowKey: (row: Row) => string };

/** The class of the one link in a row that a click anywhere on the row follows. */
export const rowLink = styles.rowLink;

export function Table<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  return (
    <div className={styles.frame}>
      <table aria-label={label} className={styles.table}>
        <thead>
          <tr>
            {columns.map(({ header, hideHeader, width, align }) => (
              <th key={header} scope="col" style={{ width }} className={clsx(align && styles.end)}>
                <span className={clsx(hideHeader && "visually-hidden")}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {columns.map(({ header, align, cell }) => (
                <td key={header} className={clsx(align && styles.end)}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
