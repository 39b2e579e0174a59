import { count, dollars, duration } from "@/components/format";
import { Section } from "@/components/Page";
import type { Column } from "@/components/Table";
import {
  formatDifference,
  formatDifferenceInterval,
  formatInterval,
  formatRate,
  unknown,
} from "@/domain/suites/checks/figures";
import type { Check, Variant } from "@/domain/suites/checks/queries";
import { VerdictBadge } from "@/domain/suites/checks/status";
import styles from "./Check.module.css";
import { MarkedName } from "./MarkedName";
import { PartLink } from "./PartLink";
import { Tested } from "./Tested";
import { Figure, WideTable } from "./WideTable";

/** What each variant of a check ran, and what it has come to. */
export function Variants({ check }: { check: Check }) {
  const { variants } = check;
  if (variants.length === 1) {
    return null;
  }
  const columns: (Column<Variant> | false)[] = [
    {
      header: "Variant",
      cell: (variant) => (
        <Figure detail={<Tested variant={variant} baseline={variants[0]} />}>
          <MarkedName variant={variant} among={variants} />
        </Figure>
      ),
    },
    { header: "Pass rate", width: 120, cell: (variant) => <Rate {...variant} /> },
    { header: "Difference", width: 112, cell: (variant) => <Difference {...variant} /> },
    { header: "Verdict", width: 132, cell: (variant) => <Verdict {...variant} /> },
    check.repeat > 1 && { header: "Every try", width: 72, cell: ({ always_rate }) => formatRate(always_rate) },
    variants.some(({ error_cases }) => error_cases > 0) && {
      header: "Errors",
      width: 76,
      cell: (variant) => <Errors {...variant} />,
    },
    { header: "Cost", width: 130, cell: (variant) => <Cost {...variant} /> },
    {
      header: "Latency",
      width: 76,
      align: "end",
      cell: ({ latency_ms }) => (latency_ms === null ? unknown : duration(latency_ms)),
    },
  ];
  const everyTry = check.repeat > 1 ? " Every try is the share of cases that never failed." : "";
  return (
    <Section title="Variants" description={`Below a figure is its 95% interval. Latency is the median.${everyTry}`}>
      <WideTable
        label="Variants"
        columns={columns.filter((column) => column !== false)}
        rows={variants}
        rowKey={({ name }) => name}
      />
    </Section>
  );
}

function Rate({ name, rate, interval }: Variant) {
  return rate === null ? (
    unknown
  ) : (
    <Figure detail={formatInterval(interval)}>
      <PartLink to="cases" choices={{ variant: name }}>
        {formatRate(rate)}
      </PartLink>
    </Figure>
  );
}

function Difference({ against_baseline: against }: Variant) {
  return (
    against && (
      <Figure detail={against.interval && formatDifferenceInterval(against.interval)}>
        {formatDifference(against.difference)}
      </Figure>
    )
  );
}

function Verdict({ name, against_baseline: against }: Variant) {
  if (!against) {
    return <span className="muted">Baseline</span>;
  }
  if (against.cases === 0) {
    return unknown;
  }
  const changes = (
    <PartLink to="changes" choices={{ compared: name }}>
      {against.lost.toLocaleString("en")} lost, {against.gained.toLocaleString("en")} gained
    </PartLink>
  );
  return (
    <Figure detail={changes}>
      <VerdictBadge verdict={against.verdict} />
    </Figure>
  );
}

function Errors({ name, error_cases }: Variant) {
  return error_cases === 0 ? (
    <span className="muted">None</span>
  ) : (
    <PartLink to="cases" choices={{ variant: name, show: "error" }}>
      {count(error_cases, "case")}
    </PartLink>
  );
}

function Cost({ rate, cost_per_try_usd: each, cost_usd: all, side_cost_usd: side }: Variant) {
  const detail = (
    <>
      {all !== null && <div>{dollars(all)} in all</div>}
      {side !== 0 && (
        <div title="Judges, simulators and simulated users">Side runs: {side === null ? "unknown" : dollars(side)}</div>
      )}
    </>
  );
  const missing = <span className={styles.aside}>{rate === null ? unknown : "Unknown"}</span>;
  return <Figure detail={detail}>{each === null ? missing : `${dollars(each)} a try`}</Figure>;
}
