import { ChevronsUpDown } from "lucide-react";
import { memo } from "react";
import { Button } from "@/components/Button";
import { count, facts } from "@/components/format";
import { Select } from "@/components/Select";
import styles from "./Conversation.module.css";
import { pageOf, pageSize, pagesOf, type Range } from "./folding";

type Props = Range & {
  /** The numbers of the run's turns that are summaries. */
  summaries?: number[];
  /** Gets a turn of the page that is to be shown. */
  onShow: (turn: number) => void;
};

/** Stands for the turns of a long run that are not drawn, and shows any page of them. */
export const FoldedTurns = memo(function FoldedTurns({ first, last, summaries = [], onShow }: Props) {
  const turns = last - first + 1;
  const pages = pageOptions({ first, last }, summaries);
  return (
    <div className={styles.fold}>
      <Button size="sm" variant="ghost" icon={ChevronsUpDown} onClick={() => onShow(last)}>
        Show turns {pageOf(last).first}–{last}
      </Button>
      {turns > pageSize && (
        <Select
          aria-label={`Show some of turns ${first} to ${last}`}
          value=""
          options={[{ value: "", label: `${count(turns, "turn")} folded`, disabled: true }, ...pages]}
          onValue={(turn) => onShow(Number(turn))}
        />
      )}
    </div>
  );
});

/** Offers each page of some turns, by its first turn, and says which pages have a summary. */
export function pageOptions(range: Range, summaries: number[]) {
  const withSummary = new Set(summaries.map((turn) => pageOf(turn).first));
  return pagesOf(range).map(({ first, last }) => ({
    value: String(first),
    label: facts(first === last ? `Turn ${first}` : `Turns ${first}–${last}`, withSummary.has(first) && "summary"),
  }));
}
