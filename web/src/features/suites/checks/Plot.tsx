import clsx from "clsx";
import { useCallback, useState } from "react";
import { dollars } from "@/components/format";
import { formatInterval, formatRate } from "@/domain/suites/checks/figures";
import type { Variant } from "@/domain/suites/checks/queries";
import { type Lane, layOutCosts, type Point, rateSteps, roomBeside } from "./layout";
import { letterOf, MarkedName, toneOf } from "./MarkedName";
import styles from "./Plot.module.css";

const height = 260;
const margin = { top: 30, bottom: 46, left: 46 };
const floor = height - margin.bottom;

/** About how wide a letter of a label is, at most. */
const letterWidth = 7.5;

/** Each variant's rate with its interval, against its cost per try. */
export function Plot({ variants }: { variants: Variant[] }) {
  const [width, setWidth] = useState(0);
  const [pointed, setPointed] = useState<string>();
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  if (variants.every(({ rate }) => rate === null)) {
    return null;
  }
  return (
    <figure className={styles.figure}>
      <div ref={measure} className={styles.canvas} style={{ height }}>
        {width > 0 && <Drawing variants={variants} width={width} pointed={pointed} />}
      </div>
      <figcaption className={styles.legend}>
        <ul className={styles.entries} onPointerLeave={() => setPointed(undefined)}>
          {variants.map((variant) => (
            <li key={variant.name} onPointerEnter={() => setPointed(variant.name)}>
              <MarkedName variant={variant} among={variants} />
              <span>{formatRate(variant.rate)}</span>
            </li>
          ))}
        </ul>
        <p>
          Bars are 95% intervals, and the dashed line is the baseline. Verdicts compare case by case, so one can be
          clear where bars overlap.
        </p>
      </figcaption>
    </figure>
  );
}

function describe({ name, rate, interval, cost_per_try_usd: cost }: Variant): string {
  const price = cost === null ? "an unknown cost" : `${dollars(cost)} a try`;
  return `${name}: ${formatRate(rate)} (${formatInterval(interval)}), at ${price}.`;
}

function Drawing({ variants, width, pointed }: { variants: Variant[]; width: number; pointed?: string }) {
  const rated = variants.filter(({ rate }) => rate !== null);
  const steps = rateSteps(rated.map(({ interval }) => interval));
  const [low = 0, high = 1] = [steps[0], steps.at(-1)];
  const y = (rate: number) => floor - ((rate - low) / (high - low)) * (floor - margin.top);
  const costs = rated.map(({ cost_per_try_usd }) => cost_per_try_usd);
  const { lanes, gap, positions } = layOutCosts(costs, margin.left, width);
  const points = rated.map((variant, i) => {
    const at = y(variant.rate ?? 0);
    const [bottom = at, top = at] = variant.interval?.map(y) ?? [];
    return { variant, x: 0, exact: 0, ...positions[i], y: at, top, bottom };
  });
  const baseline = variants[0]?.rate;
  const label = `Pass rate against cost per try. ${rated.map(describe).join(" ")}`;
  return (
    <svg role="img" aria-label={label} width={width} height={height}>
      <text y={11}>Pass rate</text>
      {steps.map((rate) => (
        <g key={rate} transform={`translate(0 ${y(rate)})`}>
          <line x1={margin.left} x2={width} className={styles.grid} />
          <text x={margin.left - 6} dy={4} textAnchor="end">
            {formatRate(rate)}
          </text>
        </g>
      ))}
      {lanes.map((lane, i) => (
        <CostAxis key={lane.title} {...lane} isDivided={i > 0} />
      ))}
      {typeof baseline === "number" && (
        <line x1={margin.left} x2={width} y1={y(baseline)} y2={y(baseline)} className={styles.baseline} />
      )}
      {points.map((point) => (
        <Mark
          key={point.variant.name}
          {...point}
          letter={letterOf(variants.indexOf(point.variant))}
          radius={gap / 2 - 1}
          isNamed={point.variant.name.length * letterWidth + gap <= roomBeside(point, points, lanes)}
          isDimmed={pointed !== undefined && pointed !== point.variant.name}
        />
      ))}
    </svg>
  );
}

type MarkProps = Point & { variant: Variant; letter: string; radius: number; isNamed: boolean; isDimmed: boolean };

/** One variant. If its marker has made way for another, a faint line leads to its true cost. */
function Mark({ variant, x, exact, y, top, bottom, letter, radius, isNamed, isDimmed }: MarkProps) {
  return (
    <g className={clsx(styles.point, toneOf(variant), isDimmed && styles.dimmed)}>
      <title>{describe(variant)}</title>
      {Math.abs(x - exact) > 1 && (
        <path d={`M${exact} ${floor}L${x} ${floor - 10}V${bottom}`} className={styles.leader} />
      )}
      <path d={`M${x - 5} ${top}h10M${x - 5} ${bottom}h10M${x} ${top}V${bottom}`} className={styles.bar} />
      <circle cx={x} cy={y} r={radius} />
      <text x={x} y={y} dy={4} textAnchor="middle" className={styles.letter}>
        {letter}
      </text>
      {isNamed && (
        <text x={x + radius + 5} y={y} dy={4} className={styles.name}>
          {variant.name}
        </text>
      )}
    </g>
  );
}

function CostAxis({ title, ticks, left, right, isDivided }: Lane & { isDivided: boolean }) {
  return (
    <g textAnchor="middle">
      {isDivided && <line x1={left} x2={left} y1={margin.top} y2={floor} className={styles.axis} />}
      <line x1={left} x2={right} y1={floor} y2={floor} className={styles.axis} />
      {ticks.map(({ at, label }) => (
        <g key={at} transform={`translate(${at} ${floor})`}>
          <line y2={4} className={styles.axis} />
          <text y={20}>{label}</text>
        </g>
      ))}
      <text x={(left + right) / 2} y={height - 6}>
        {title}
      </text>
    </g>
  );
}
