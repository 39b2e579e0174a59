import { ScrollText, Sparkles, SquareFunction } from "lucide-react";
import { memo, useState } from "react";
import { duration, facts } from "@/components/format";
import { Section } from "@/components/Page";
import { Select } from "@/components/Select";
import tones from "@/components/tones.module.css";
import { pageOptions } from "@/domain/runs/FoldedTurns";
import { isLong, pageOf, pageSize } from "@/domain/runs/folding";
import { callLook } from "@/domain/runs/status";
import { totals } from "@/domain/runs/totals";
import { type Entry, entriesOfTurns } from "@/domain/runs/transcript";
import styles from "./Runs.module.css";
import { layOut, type Span } from "./spans";

const minBar = "4px";

/** Gets a turn's number, and the id of the element in it that is to be shown. */
type OnShow = (turn: number, anchor: string) => void;

type Props = { entries: Entry[]; served?: boolean; onShow: OnShow };

/** Each turn and call as a bar in time. Of a long run it has the latest turns, or the page that a person chooses. */
export const Timeline = memo(function Timeline({ entries, served, onShow }: Props) {
  const { turns, summaries } = totals(entries);
  const [page, setPage] = useState("");
  const latest = { first: isLong(turns) ? turns - pageSize + 1 : 1, last: turns };
  const { first, last } = page ? pageOf(Number(page)) : latest;
  const spans = layOut(entriesOfTurns(entries, first, last));
  const pages = isLong(turns) && (
    <Select
      aria-label="Turns of the timeline"
      value={page}
      options={[{ value: "", label: "Latest turns" }, ...pageOptions({ first: 1, last: turns }, summaries)]}
      onValue={setPage}
    />
  );
  return (
    (spans.length > 0 || pages) && (
      <Section title="Timeline" actions={pages}>
        {spans.length > 0 ? (
          <Bars spans={spans} served={served} onShow={onShow} />
        ) : (
          <p className="muted">These turns were kept from another run.</p>
        )}
      </Section>
    )
  );
});

function Bars({ spans, served, onShow }: Omit<Props, "entries"> & { spans: Span[] }) {
  return (
    <ol aria-label="Timeline" className={styles.timeline}>
      {spans.map(({ turn, call, left, width }) => {
        const anchor = call?.id ?? `turn-${turn.number}`;
        const { label, tone } = call ? callLook(call, served) : { label: "", tone: "accent" };
        const isSummary = turn.kind === "summary";
        const TurnIcon = isSummary ? ScrollText : Sparkles;
        const Icon = call ? SquareFunction : TurnIcon;
        const succeeded = call?.status === "ok" && call.attempts > 0;
        return (
          <li key={anchor}>
            <button type="button" onClick={() => onShow(turn.number, anchor)}>
              <span className={styles.step} data-call={call && true}>
                <Icon aria-hidden />
                {call ? (
                  <code className="truncate">{call.name}</code>
                ) : (
                  facts(`Turn ${turn.number}`, isSummary && "summary")
                )}
              </span>
              <span className={styles.track}>
                <span
                  className={tones[tone]}
                  style={{ left: `min(${left * 100}%, 100% - ${minBar})`, minWidth: minBar, width: `${width * 100}%` }}
                />
              </span>
              <span className={styles.took}>{!call || succeeded ? duration((call ?? turn).latency_ms) : label}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
