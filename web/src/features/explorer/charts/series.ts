const hour = 3_600_000;
const day = 24 * hour;

const fewestSteps = 12;
const mostSteps = 72;

/** Equal steps of time, in milliseconds. Those of a day or more begin at midnight UTC. */
export type TimeAxis = { start: number; step: number; length: number };

type Hourly = { hour: string };

/** Returns an axis that covers some hours, of which there must be one, in the finest steps that fit a small chart. */
export function timeAxis(hours: Hourly[]): TimeAxis {
  const times = hours.map((entry) => Date.parse(entry.hour)).sort((a, b) => a - b);
  const first = times[0] ?? 0;
  const last = times.at(-1) ?? 0;
  const days = Math.floor(last / day) - Math.floor(first / day) + 1;
  const step = last - first < mostSteps * hour ? hour : Math.ceil(days / mostSteps) * day;
  const end = Math.floor(last / step);
  const length = Math.max(fewestSteps, end - Math.floor(first / step) + 1);
  return { start: (end - length + 1) * step, step, length };
}

/** Adds up a figure of the hours in each step. */
export function sums<Entry extends Hourly>(axis: TimeAxis, hours: Entry[], of: (entry: Entry) => number): number[] {
  const totals = new Array<number>(axis.length).fill(0);
  for (const entry of hours) {
    const i = Math.floor((Date.parse(entry.hour) - axis.start) / axis.step);
    totals[i] = (totals[i] ?? 0) + of(entry);
  }
  return totals;
}

/** Returns the least round number that is not below a value. Half of it is whole, if the value is. */
export function ceiling(value: number): number {
  if (value <= 0 || value === 1) {
    return 2;
  }
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 4, 6, 8].find((times) => times * unit >= value) ?? 10);
}

const hourNames = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const dayNames = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

export function stepName({ start, step }: TimeAxis, i: number): string {
  const from = start + i * step;
  return step === hour ? hourNames.format(from) : dayNames.formatRange(from, from + step - 1);
}

export function percent(share: number): string {
  // A few among thousands must not be rounded to none, or to all.
  const shown = share > 0 && share < 1 ? Math.min(0.999, Math.max(0.001, share)) : share;
  return shown.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
}
