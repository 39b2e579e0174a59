import { count } from "@/components/format";
import { type Column, Table } from "@/components/Table";
import { sources } from "@/domain/runs/scores/format";
import { formatScore, formatScoreInterval } from "@/domain/suites/checks/figures";
import type { Summary, Tally } from "./queries";
import styles from "./Scores.module.css";

/** A tally, and which runs it is of. */
type Row = Tally & { of: string };

/** A score's mean and interval from each source: over all the runs, and then for each version, if it has those. */
export function Tallies({ summary: { name, sources: overall, versions = [] } }: { summary: Summary }) {
  const byVersion = versions.flatMap(({ version, sources }) =>
    sources.map((tally) => ({ ...tally, of: version > 0 ? `Version ${version}` : "Unsaved" })),
  );
  const repeatsOneVersion = versions.length === 1 && overall.every(({ tries }) => tries === 0);
  const rows: Row[] = [...(repeatsOneVersion ? [] : overall.map((tally) => ({ ...tally, of: "All" }))), ...byVersion];
  const isShare = rows.every(({ mean, interval }) => [mean ?? 0, ...(interval ?? [])].every((n) => n >= 0 && n <= 1));

  const columns: (Column<Row> | false)[] = [
    versions.length > 0 && { header: "Version", width: 104, cell: ({ of }) => of },
    { header: "Given by", width: 116, cell: ({ source }) => sources[source].all },
    {
      header: "Mean",
      width: 84,
      align: "end",
      cell: ({ mean }) => <strong>{mean === null ? "None" : formatScore(mean)}</strong>,
    },
    {
      header: "95% interval",
      width: 136,
      align: "end",
      cell: (tally) => <span className="muted">{intervalOf(tally)}</span>,
    },
    { header: "Plot", hideHeader: true, cell: (tally) => isShare && <Plot {...tally} /> },
    { header: "Runs", width: 130, align: "end", cell: (tally) => <Runs {...tally} /> },
  ];
  return (
    <Table
      label={`Means of ${name}`}
      columns={columns.filter((column) => column !== false)}
      rows={rows}
      rowKey={({ of, source }) => `${of} ${source}`}
    />
  );
}

function intervalOf({ interval, tries }: Tally): string {
  if (interval) {
    return formatScoreInterval(interval);
  }
  return tries > 0 ? "See the checks" : "Too few runs";
}

/** Draws a mean and its interval on a line from 0 to 1. */
function Plot({ mean, interval }: Tally) {
  const [low = 0, high = 0] = interval ?? [];
  const percent = (share: number) => `${100 * share}%`;
  return (
    mean !== null && (
      <div aria-hidden className={styles.plot}>
        {interval && <span style={{ left: percent(low), width: percent(high - low) }} />}
        <i style={{ left: percent(mean) }} />
      </div>
    )
  );
}

function Runs({ runs, tries, errors, pending }: Tally) {
  const among = tries > 0 && `${tries.toLocaleString("en")} in checks`;
  return (
    <>
      {runs.toLocaleString("en")}
      {among && <p className={styles.aside}>{among}</p>}
      {errors > 0 && <p className={styles.aside}>and {count(errors, "error")}</p>}
      {pending > 0 && <p className={styles.aside}>and {pending.toLocaleString("en")} pending</p>}
    </>
  );
}
