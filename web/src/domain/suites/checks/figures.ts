// How a check's rates, scores and differences are written. Each function gives a dash for what is not known yet.

/** Its low and its high end. */
export type Interval = readonly number[] | null | undefined;

type Figure = number | null | undefined;

export const unknown = "–";

const minus = (text: string) => text.replace("-", "−");

/** Gives hundredths with one decimal, or with as many more as it takes not to look like none or all. */
function hundredths(share: number, signDisplay?: "exceptZero"): string {
  const gap = Math.min(Math.abs(share), Math.abs(1 - Math.abs(share))) * 100;
  const digits = gap > 1e-6 && gap < 0.05 ? Math.ceil(-Math.log10(gap)) : 1;
  return minus((share * 100).toLocaleString("en", { maximumFractionDigits: digits, signDisplay }));
}

function ends(interval: Interval, format: (end: number) => string): string {
  return interval ? interval.map(format).join(" to ") : unknown;
}

/** Gives "82.4%". */
export function formatRate(rate: Figure): string {
  return typeof rate === "number" ? `${hundredths(rate)}%` : unknown;
}

/** Gives "72.2% to 100%". */
export function formatInterval(interval: Interval): string {
  return ends(interval, formatRate);
}

/** Gives a difference of two rates, as in "+3.2 points". */
export function formatDifference(difference: Figure): string {
  if (typeof difference !== "number") {
    return unknown;
  }
  const points = hundredths(difference, "exceptZero");
  return `${points} ${/^.1$/.test(points) ? "point" : "points"}`;
}

/** Gives the interval of a difference of rates, in points, as in "−1.5 to +7.9". */
export function formatDifferenceInterval(interval: Interval): string {
  return ends(interval, (end) => hundredths(end, "exceptZero"));
}

/** Gives a score with three significant digits, or with all of its whole ones. */
export function formatScore(value: Figure, signDisplay?: "exceptZero"): string {
  if (typeof value !== "number") {
    return unknown;
  }
  const size = Math.abs(value);
  const digits = size >= 100 && size < 1e15 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return minus(
    value.toLocaleString("en", { ...digits, signDisplay, notation: size < 1e15 ? undefined : "scientific" }),
  );
}

/** Gives "0.71 to 0.93". */
export function formatScoreInterval(interval: Interval, signDisplay?: "exceptZero"): string {
  return ends(interval, (end) => formatScore(end, signDisplay));
}
