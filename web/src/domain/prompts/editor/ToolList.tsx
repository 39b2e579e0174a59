import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import { Badge } from "@/components/Badge";
import styles from "./ToolPicker.module.css";

export type Pickable = { name: string; description: string; read_only?: boolean };

type Props = {
  tools: Pickable[];
  /** How many there are without a search, so that the list keeps its height during one. */
  total: number;
  /** The list goes back to its top when this changes. */
  search: string;
  /** What it says while it has no tool. */
  empty: string;
  isChosen: (name: string) => boolean;
  /** Returns a pattern that chooses the tool, which then cannot be unticked. */
  patternOf?: (name: string) => string | undefined;
  onToggle: (tool: Pickable, on: boolean) => void;
};

const rowHeight = 46;

/** Any number of tools, each with a checkbox. Only the rows in view are drawn. */
export function ToolList({ tools, total, search, empty, isChosen, patternOf, onToggle }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: tools.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new search has its best tools at the top
  useEffect(() => void scroller.current?.scrollTo(0, 0), [search]);

  const height = Math.min(Math.max(total, 1), 6.5) * rowHeight + 2;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it is scrolled by keyboard where patterns have disabled its rows
    <section ref={scroller} aria-label="Tools to choose" tabIndex={0} className={styles.list} style={{ height }}>
      {tools.length === 0 && <p>{empty}</p>}
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const tool = tools[index] as Pickable;
          const pattern = patternOf?.(tool.name);
          return (
            <label key={tool.name} style={{ height: rowHeight, top: start }} title={tool.description}>
              <input
                type="checkbox"
                aria-label={tool.name}
                checked={isChosen(tool.name)}
                disabled={pattern !== undefined}
                onChange={({ target }) => onToggle(tool, target.checked)}
              />
              <code className="truncate">{tool.name}</code>
              {tool.read_only && <Badge>Read-only</Badge>}
              <span className={`truncate ${styles.about}`}>
                {pattern && <strong>Chosen by {pattern} · </strong>}
                {tool.description.slice(0, 200)}
              </span>
            </label>
          );
        })}
      </div>
    </section>
  );
}
