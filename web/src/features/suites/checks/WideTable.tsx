import type { ComponentProps, CSSProperties, ReactNode } from "react";
import { type Column, Table } from "@/components/Table";
import type { Variant } from "@/domain/suites/checks/queries";
import styles from "./Check.module.css";
import { MarkedName } from "./MarkedName";

/** The least width of a column that has none of its own. */
const flexibleWidth = 190;

/** A table that scrolls sideways once its columns no longer fit. Its first column stays in view. */
export function WideTable<Row>(props: ComponentProps<typeof Table<Row>>) {
  const width = props.columns.reduce((sum, column) => sum + (column.width ?? flexibleWidth), 0);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div tabIndex={0} className={styles.wide} style={{ "--width": `${width}px` } as CSSProperties}>
      <Table {...props} />
    </div>
  );
}

/** Returns a column for each variant. That of a check's only variant has the header `alone`. */
export function variantColumns<Row>(
  variants: Variant[],
  { alone, width }: { alone: string; width: number },
  cell: (row: Row, variant: Variant) => ReactNode,
): Column<Row>[] {
  return variants.map((variant, i) => ({
    header: variants.length > 1 ? `Variant ${i + 1}` : alone,
    heading: variants.length > 1 ? <MarkedName variant={variant} among={variants} /> : undefined,
    width: variants.length > 3 ? width : undefined,
    cell: (row) => cell(row, variant),
  }));
}

/** A cell of a figure, with what qualifies it below. */
export function Figure({ detail, children }: { detail?: ReactNode; children: ReactNode }) {
  return (
    <>
      <div className={styles.figure}>{children}</div>
      {detail && <div className={styles.detail}>{detail}</div>}
    </>
  );
}
