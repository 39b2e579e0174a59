import { expect, test } from "vitest";
import { layOutCosts, rateSteps, roomBeside, spread } from "./layout";

const percents = (rates: number[]) => rates.map((rate) => Number((rate * 100).toFixed(6)));

test("the rate axis holds every interval, in round steps, and never goes past 0 or 100%", () => {
  expect(percents(rateSteps([[0.787, 0.83], null, [0.883, 0.916]]))).toEqual([75, 80, 85, 90, 95]);
  expect(percents(rateSteps([[0, 1]]))).toEqual([0, 20, 40, 60, 80, 100]);
  expect(percents(rateSteps([[0.99996, 1]]))).toEqual([95, 96, 97, 98, 99, 100]);
  expect(percents(rateSteps([[0.89, 0.896]]))).toEqual([86, 87, 88, 89, 90, 91, 92]);
  expect(percents(rateSteps([null]))).toEqual([0, 20, 40, 60, 80, 100]);
});

test("markers move only as far as they must", () => {
  expect(spread([200, 50, 200, 200], 20, 0, 400)).toEqual([180, 50, 200, 220]);
  expect(spread([0, 0, 35], 20, 10, 400)).toEqual([10, 30, 50]);
  expect(spread([400, 400], 20, 10, 390)).toEqual([370, 390]);
});

const titles = (costs: (number | null)[]) => layOutCosts(costs, 0, 600).lanes.map(({ title }) => title);

test("an unknown cost is not drawn as any known one, and equal costs need no scale", () => {
  expect(titles([null, null])).toEqual(["Cost unknown"]);
  expect(titles([0.002, null, 0.002])).toEqual(["$0.002 a try", "Cost unknown"]);
  expect(titles([0, 0.002])).toEqual(["Cost per try"]);
  expect(titles([0.00002, 0.002])).toEqual(["Cost per try (log scale)"]);
});

test("a cost is where its axis says", () => {
  for (const costs of [
    [0.002, 0.004],
    [0.001, 0.1],
  ]) {
    const { lanes, positions } = layOutCosts(costs, 40, 600);
    const ticks = costs.map((cost) => lanes[0]?.ticks.find(({ label }) => Number(label.slice(1)) === cost));
    expect(positions.map(({ x }) => Math.round(x))).toEqual(ticks.map((tick) => tick && Math.round(tick.at)));
  }
});

const ten = (cost: (i: number) => number | null) => Array.from({ length: 10 }, (_, i) => cost(i));

test.each([
  ["equal", ten(() => 0.001)],
  ["free", ten(() => 0)],
  ["unknown", ten(() => null)],
  ["crowded", ten((i) => (i === 0 ? 0.02 : 0.001))],
  ["far apart", ten((i) => 10 ** -i)],
  ["mostly unknown", ten((i) => (i < 2 ? i : null))],
  ["mostly known", ten((i) => (i === 4 ? null : i + 1))],
])("ten %s costs fit a phone without overlap", (_, costs) => {
  const { lanes, gap, positions } = layOutCosts(costs, 46, 300);
  const xs = positions.map(({ x }) => x).sort((a, b) => a - b);
  expect(xs).toHaveLength(10);
  expect(gap).toBeGreaterThanOrEqual(18);
  expect(xs.filter((x, i) => !(x - (xs[i - 1] ?? 46 - gap / 2) >= gap - 1e-6 && x <= 300 - gap / 2))).toEqual([]);
  const laneOf = (x: number) => lanes.find(({ left, right }) => left < x && x < right)?.title;
  expect(positions.map(({ x }) => laneOf(x) === "Cost unknown")).toEqual(costs.map((cost) => cost === null));
});

test("a label ends before a bar at its height, and passes any other", () => {
  const point = (x: number, y: number) => ({ x, exact: x, y, top: y - 10, bottom: y + 10 });
  const lanes = [{ title: "", ticks: [], left: 0, right: 500 }];
  const points = [point(100, 50), point(150, 150), point(300, 60)];
  expect(points.map((one) => roomBeside(one, points, lanes))).toEqual([190, 350, 200]);
});
