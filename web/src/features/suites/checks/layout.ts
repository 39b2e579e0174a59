// Where the plot of a check's variants puts things, in pixels from its top left corner.

import { dollars } from "@/components/format";
import type { Interval } from "@/domain/suites/checks/figures";

export type Tick = { at: number; label: string };

/** The distance between two markers that just do not overlap. */
const markerGap = 20;

/** Returns evenly spaced round numbers from at most `low` to at least `high`, in no more than about `steps` steps. */
function roundSteps(low: number, high: number, steps: number): number[] {
  const least = (high - low) / steps;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => power * times >= least * 0.999) ?? 10);
  const slack = 1e-9; // of floating point
  const first = Math.floor(low / step + slack);
  return Array.from({ length: Math.ceil(high / step - slack) - first + 1 }, (_, i) => (first + i) * step);
}

/** An axis that spanned less would make a difference of no interest look large. */
const leastRateSpan = 0.05;

/** Returns the rates to mark on an axis that holds all of some intervals. */
export function rateSteps(intervals: Interval[]): number[] {
  const ends = intervals.flatMap((interval) => interval ?? []);
  if (ends.length === 0) {
    return roundSteps(0, 1, 5);
  }
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const span = Math.max(high - low, leastRateSpan);
  const from = Math.max(0, Math.min((low + high - span) / 2, 1 - span));
  return roundSteps(from, from + span, 5);
}

/** Moves positions apart, as little as will do, until they are `gap` from each other and between `min` and `max`. */
export function spread(wanted: number[], gap: number, min: number, max: number): number[] {
  const sorted = wanted.map((at, index) => ({ at, index })).sort((a, b) => a.at - b.at);
  // Neighbours that would overlap join in a run, which is centred on what its members want.
  const runs: { sum: number; size: number }[] = [];
  const startOf = ({ sum, size }: { sum: number; size: number }) =>
    Math.max(min, Math.min(sum / size - (gap * (size - 1)) / 2, max - gap * (size - 1)));
  for (const { at } of sorted) {
    const run = { sum: at, size: 1 };
    for (let last = runs.at(-1); last && startOf(last) + gap * last.size > startOf(run); last = runs.at(-1)) {
      run.sum += last.sum;
      run.size += last.size;
      runs.pop();
    }
    runs.push(run);
  }
  const placed = runs.flatMap((run) => Array.from({ length: run.size }, (_, i) => startOf(run) + gap * i));
  return wanted.map((_, index) => placed[sorted.findIndex((one) => one.index === index)] ?? min);
}

/** A stretch of the horizontal axis. `positions` has where each of its variants belongs. */
type Scale = { title: string; ticks: Tick[]; positions: number[] };

/** From this ratio of the dearest to the cheapest on, a linear axis would crowd all but the dearest into one corner. */
const logarithmicFrom = 30;

/** The room that a label of the cost axis needs. */
const tickWidth = 72;

const titleWidth = 88;

function evenly(n: number, left: number, right: number): number[] {
  return Array.from({ length: n }, (_, i) => left + ((i + 0.5) * (right - left)) / n);
}

function costScale(costs: number[], left: number, right: number): Scale {
  const [low, high] = [Math.min(...costs), Math.max(...costs)];
  if (high - low <= high * 1e-9) {
    return { title: `${dollars(high)} a try`, ticks: [], positions: evenly(costs.length, left, right) };
  }
  const width = right - left - tickWidth / 3; // the last label reaches past its tick
  const { title, marks, share } = low > 0 && high / low >= logarithmicFrom ? logAxis(low, high) : linearAxis(high);
  const place = (cost: number) => left + share(cost) * width;
  const [first = 0, second = width] = marks.map(place);
  const every = Math.ceil(tickWidth / (second - first));
  const labelled = marks.filter((_, i) => i % every === 0);
  return {
    title,
    ticks: labelled.map((cost) => ({ at: place(cost), label: cost === 0 ? "$0" : dollars(cost) })),
    positions: costs.map(place),
  };
}

/** `marks` are evenly spaced, and `share` says how far along the axis a cost is, from 0 to 1. */
type Axis = { title: string; marks: number[]; share: (cost: number) => number };

function linearAxis(high: number): Axis {
  const end = high * 1.2;
  const marks = roundSteps(0, end, 6).filter((cost) => cost <= end);
  return { title: "Cost per try", marks, share: (cost) => cost / end };
}

function logAxis(low: number, high: number): Axis {
  const [from, to] = [Math.log10(low / 2), Math.log10(high * 2)];
  const first = Math.ceil(from);
  const marks = Array.from({ length: Math.floor(to) - first + 1 }, (_, i) => 10 ** (first + i));
  return { title: "Cost per try (log scale)", marks, share: (cost) => (Math.log10(cost) - from) / (to - from) };
}

export type Lane = Omit<Scale, "positions"> & { left: number; right: number };

/** `exact` is where a cost belongs on the axis, and `x` where its marker is, clear of the others. */
export type Position = { exact: number; x: number };

/** Lays out costs from left to right. Those that are unknown get a lane of their own, so that they do not pass for 0. */
export function layOutCosts(costs: (number | null)[], left: number, right: number) {
  const known = costs.filter((cost) => cost !== null);
  const unknown = costs.length - known.length;
  const width = right - left;
  const gap = Math.min(markerGap, width / (costs.length + 2));
  // A lane has room for its markers and its title. The rest is shared by the number of markers.
  const least = (n: number) => Math.max((n + 1) * gap, titleWidth);
  const share = Math.min(Math.max((width * unknown) / (costs.length + 1), least(unknown)), width - least(known.length));
  const border = known.length === 0 ? left : right - (unknown === 0 ? 0 : share);

  const lanes: Lane[] = [];
  function addLane({ positions, ...scale }: Scale, left: number, right: number): Position[] {
    lanes.push({ ...scale, left, right });
    return spread(positions, gap, left + gap / 2, right - gap / 2).map((x, i) => ({ x, exact: positions[i] ?? x }));
  }
  const priced = known.length > 0 ? addLane(costScale(known, left, border), left, border) : [];
  const unpricedScale = { title: "Cost unknown", ticks: [], positions: evenly(unknown, border, right) };
  const unpriced = unknown > 0 ? addLane(unpricedScale, border, right) : [];
  return { lanes, gap, positions: costs.flatMap((cost) => (cost === null ? unpriced : priced).shift() ?? []) };
}

/** A marker at `x` and `y`, on a bar from `top` to `bottom`. */
export type Point = Position & { y: number; top: number; bottom: number };

/** Returns how far a label can reach to the right of a marker, before it meets another's bar or the end of its lane. */
export function roomBeside({ x, y }: Point, points: Point[], lanes: Lane[]): number {
  const inTheWay = points.filter((other) => other.x > x && y > other.top - markerGap && y < other.bottom + markerGap);
  const laneEnd = lanes.find(({ right }) => right > x)?.right ?? x;
  return Math.min(laneEnd, ...inTheWay.map((other) => other.x - markerGap / 2)) - x;
}
