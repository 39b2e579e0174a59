import type { Totals } from "./transcript";
import styles from "./WindowMeter.module.css";

/** How much of the model's context window the latest request took. Without a known limit, it gives only the tokens. */
export function WindowMeter({ window, short }: Pick<Totals, "window"> & { short?: boolean }) {
  if (!window) {
    return null;
  }
  const { tokens, limit, estimated } = window;
  const used = `${estimated ? "about " : ""}${tokens.toLocaleString("en")}`;
  const full = limit ? `${used} of ${limit.toLocaleString("en")} tokens` : `${used} tokens`;
  const brief = limit ? `Window ${percent(tokens / limit)}` : `Latest request: ${full}`;
  const title = `The latest request took ${full}${limit ? "" : ". The size of the model's window is not known"}.`;
  return (
    <span className={styles.window} title={title}>
      {short ? brief : full}
      {limit && <meter aria-label="Window" aria-valuetext={full} value={tokens} max={limit} />}
    </span>
  );
}

function percent(share: number): string {
  return share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`;
}
