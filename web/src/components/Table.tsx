import clsx from "clsx";
import type { ReactNode } from "react";
import styles from "./Table.module.css";

export type Column<Row> = {
  header: string;
  /** Is shown in place of the header, which must still differ from the others. */
  heading?: ReactNode;
  hideHeader?: boolean;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  align?: "end";
  cell: (row: Row) => ReactNode;
};

type Props<Row> = { label: string; columns: Column<Row>[]; rows: readonly Row[]; rowKey: (row: Row) => string };

/** The class of the one link in a row that a click anywhere on the row follows. */
export const rowLink = styles.rowLink;

/** A table that draws all its rows. For a list that may have thousands, use PagedTable. */
export function Table<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  return (
    <div className={styles.frame}>
      <table aria-label={label} className={styles.table}>
        <thead>
          <tr>
            {columns.map(({ header, heading = header, hideHeader, width, align }) => (
              <th key={header} scope="col" style={{ width }} className={clsx(align && styles.end)}>
                <span className={clsx(hideHeader && "visually-hidden")}>{heading}</span>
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

/** A cell of two lines: what a row is, and a detail of it. */
export function TitleCell({ icon, detail, children }: { icon?: ReactNode; detail?: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.title}>
      {icon}
      <div>
        <div className="truncate">{children}</div>
        {detail && <div className={clsx("truncate", styles.detail)}>{detail}</div>}
      </div>
    </div>
  );
}

/** Returns the last column of a table, with room for so many small icon buttons. */
export function actionsColumn<Row>(buttons: number, cell: (row: Row) => ReactNode): Column<Row> {
  return {
    header: "Actions",
    hideHeader: true,
    width: 20 + 28 * buttons,
    cell: (row) => <div className={styles.actions}>{cell(row)}</div>,
  };
}

/** An empty space for an action that a row lacks, so that the other buttons line up. */
export function NoAction() {
  return <span className={styles.gap} />;
}
