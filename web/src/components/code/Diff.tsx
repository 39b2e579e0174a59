import { structuredPatch } from "diff";
import { Fragment, useMemo } from "react";
import { count } from "../format";
import styles from "./Code.module.css";
import { shortenHunk } from "./longLines";

/** The time that a comparison takes grows with the square of the lines that differ, and a suite may have very many. */
const maxEditLength = 5000;

const elementsBySign: Record<string, "ins" | "del"> = { "+": "ins", "-": "del" };

/** The lines that differ between two texts, with a few around them. */
export function Diff({ before, after }: { before: string; after: string }) {
  const patch = useMemo(
    () => structuredPatch("", "", before, after, "", "", { context: 4, maxEditLength }),
    [before, after],
  );
  if (!patch) {
    return <p className="muted">More than {count(maxEditLength, "line")} differ, which is too many to show.</p>;
  }
  const { hunks } = patch;
  if (hunks.length === 0) {
    return <p className="muted">There is no difference.</p>;
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long diff is scrolled by keyboard
    <section aria-label="Changes" tabIndex={0} className={styles.diff}>
      {hunks.map((hunk, i) => {
        const last = hunks[i - 1];
        const skipped = hunk.newStart - (last ? last.newStart + last.newLines : 1);
        const lines = hunk.lines.map((line) => ({ sign: line.charAt(0), text: line.slice(1) }));
        return (
          <Fragment key={hunk.newStart}>
            {skipped > 0 && <div className={styles.gap}>{count(skipped, "unchanged line")}</div>}
            {shortenHunk(lines).map(({ sign, text }, n) => {
              const Line = elementsBySign[sign] ?? "div";
              // biome-ignore lint/suspicious/noArrayIndexKey: a line is known only by its position
              return <Line key={n}>{text}</Line>;
            })}
          </Fragment>
        );
      })}
    </section>
  );
}
