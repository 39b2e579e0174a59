import { useState } from "react";
import styles from "./Charts.module.css";
import { ceiling, stepName, type TimeAxis } from "./series";

/** One step of a chart. `bad` is the part of its value that is drawn as errors. */
type Bar = { value: number; bad?: number; text: string };

type Props = {
  title: string;
  /** Of all the steps together. */
  summary: string;
  axis: TimeAxis;
  /** A step in which nothing happened has none. */
  bars: (Bar | undefined)[];
  format: (value: number) => string;
  top?: number;
};

/** A column for each step of time. Pointing at one reads it out, and a screen reader gets them all as a list. */
export function TimeChart({ title, summary, axis, bars, format, top: fixedTop }: Props) {
  const [pointed, setPointed] = useState<number>();
  const top = fixedTop ?? ceiling(Math.max(...bars.map((bar) => bar?.value ?? 0)));
  const describe = (i: number) => `${stepName(axis, i)}: ${bars[i]?.text ?? "none"}`;
  const width = 100 / axis.length;
  const column = (i: number, value: number) => {
    const height = Math.max(1, (100 * value) / top);
    return { x: (i + 0.15) * width, width: 0.7 * width, y: 100 - height, height };
  };
  return (
    <figure aria-label={title} className={styles.chart}>
      <figcaption>
        <h2>{title}</h2>
        <span className="truncate">{pointed === undefined ? summary : describe(pointed)}</span>
      </figcaption>
      <div aria-hidden className={styles.plot}>
        <div className={styles.values}>
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{format(value)}</span>
          ))}
        </div>
        <svg aria-hidden viewBox="0 0 100 100" preserveAspectRatio="none" onPointerLeave={() => setPointed(undefined)}>
          <path d="M0 0H100M0 50H100M0 100H100" />
          {bars.map((bar, i) => (
            <g key={String(axis.start + i * axis.step)} onPointerEnter={() => setPointed(i)}>
              <rect className={styles.step} x={i * width} width={width} height={100} />
              {bar && <rect className={styles.good} {...column(i, bar.value)} />}
              {bar?.bad ? <rect className={styles.bad} {...column(i, bar.bad)} /> : null}
            </g>
          ))}
        </svg>
        <div className={styles.times}>
          <span>{stepName(axis, 0)}</span>
          <span>{stepName(axis, axis.length - 1)}</span>
        </div>
      </div>
      <ul className="visually-hidden">{bars.map((bar, i) => bar && <li key={describe(i)}>{describe(i)}</li>)}</ul>
    </figure>
  );
}
