import type { Schemas } from "@/api/client";
import { count, dollars } from "@/components/format";
import styles from "./Charts.module.css";
import { percent, sums, type TimeAxis, timeAxis } from "./series";
import { TimeChart } from "./TimeChart";

type Stats = Schemas["PipelineStats"];
type Props = { stats: Stats; axis: TimeAxis };

const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** The charts over time, on one axis. */
export function OverTime({ stats }: { stats: Stats }) {
  const hours = [...stats.calls, ...stats.spend, ...stats.first_reviews];
  if (hours.length === 0) {
    return null;
  }
  const props = { stats, axis: timeAxis(hours) };
  return (
    <div className={styles.charts}>
      <CallsChart {...props} />
      <PassChart {...props} />
      <CostChart {...props} />
      <TokensChart {...props} />
    </div>
  );
}

function CallsChart({ stats, axis }: Props) {
  const calls = sums(axis, stats.calls, (hour) => hour.calls);
  const errors = sums(axis, stats.calls, (hour) => hour.errors);
  const text = (calls: number, errors = 0) => `${count(calls, "call")}, ${count(errors, "error")}`;
  return (
    <TimeChart
      title="Tool calls"
      summary={text(total(calls), total(errors))}
      axis={axis}
      bars={calls.map((value, i) => (value > 0 ? { value, bad: errors[i], text: text(value, errors[i]) } : undefined))}
      format={compact}
    />
  );
}

function PassChart({ stats, axis }: Props) {
  const reviews = sums(axis, stats.first_reviews, (hour) => hour.reviews);
  const passed = sums(axis, stats.first_reviews, (hour) => hour.passed);
  const bar = (reviews: number, passed = 0) =>
    reviews > 0
      ? { value: passed / reviews, text: `${percent(passed / reviews)} of ${count(reviews, "review")}` }
      : undefined;
  return (
    <TimeChart
      title="First-review pass rate"
      summary={bar(total(reviews), total(passed))?.text ?? "No reviews yet"}
      axis={axis}
      bars={reviews.map((n, i) => bar(n, passed[i]))}
      format={percent}
      top={1}
    />
  );
}

function CostChart({ stats, axis }: Props) {
  const costs = sums(axis, stats.spend, (hour) => hour.cost_usd);
  const priced = dollars(total(costs));
  return (
    <TimeChart
      title="Cost"
      summary={stats.cost_usd === null ? `${priced}, without the runs whose cost is unknown` : priced}
      axis={axis}
      bars={costs.map((value) => (value > 0 ? { value, text: dollars(value) } : undefined))}
      format={dollars}
    />
  );
}

function TokensChart({ stats, axis }: Props) {
  const tokens = sums(axis, stats.spend, (hour) => hour.tokens);
  const runs = sums(axis, stats.spend, (hour) => hour.runs);
  const text = (tokens: number, runs = 0) => `${count(tokens, "token")} in ${count(runs, "run")}`;
  return (
    <TimeChart
      title="Tokens"
      summary={text(total(tokens), total(runs))}
      axis={axis}
      bars={tokens.map((value, i) => (value > 0 ? { value, text: text(value, runs[i]) } : undefined))}
      format={compact}
    />
  );
}
