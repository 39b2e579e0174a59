import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, useState } from "react";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { matching } from "@/components/filters/search";
import { SearchInput } from "@/components/Input";
import styles from "./ToolPicker.module.css";

export type Pickable = { name: string; description: string; read_only?: boolean };

type Props = { tools: Pickable[]; chosen: string[]; onChange: (chosen: string[]) => void };

const rowHeight = 46;

/** Chooses among any number of tools. Only the rows in view are drawn. */
export function ToolPicker({ tools, chosen, onChange }: Props) {
  const [search, setSearch] = useState("");
  const scroller = useRef<HTMLDivElement>(null);
  const found = useMemo(
    () => matching(tools, search, ({ name, description }) => `${name} ${description}`),
    [tools, search],
  );
  const rows = useVirtualizer({
    count: found.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  const isChosen = new Set(chosen);
  const allChosen = found.length > 0 && found.every(({ name }) => isChosen.has(name));

  function toggle(some: Pickable[], on: boolean) {
    const names = new Set(some.map(({ name }) => name));
    onChange(on ? [...new Set([...chosen, ...names])] : chosen.filter((name) => !names.has(name)));
  }

  return (
    <div className={styles.picker}>
      <div className={styles.bar}>
        <SearchInput
          label="Search tools"
          value={search}
          onValue={setSearch}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <span role="status">
          {chosen.length.toLocaleString("en")} of {tools.length.toLocaleString("en")} chosen
        </span>
        <Button size="sm" disabled={found.length === 0} onClick={() => toggle(found, !allChosen)}>
          {allChosen ? "Clear" : "Choose"} {search ? "matches" : "all"}
        </Button>
      </div>
      <div ref={scroller} className={styles.list} style={{ height: Math.min(tools.length, 6.5) * rowHeight + 2 }}>
        {found.length === 0 && <p>No tool matches.</p>}
        <div style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const tool = found[index] as Pickable;
            return (
              <label key={tool.name} style={{ height: rowHeight, top: start }} title={tool.description}>
                <input
                  type="checkbox"
                  aria-label={tool.name}
                  checked={isChosen.has(tool.name)}
                  onChange={({ target }) => toggle([tool], target.checked)}
                />
                <code className="truncate">{tool.name}</code>
                {tool.read_only && <Badge>Read-only</Badge>}
                <span className={`truncate ${styles.about}`}>{tool.description.slice(0, 200)}</span>
              </label>
            );
          })}
        </div>
      </div>
    </div>
  );
}
