import { useMemo } from "react";
import { Button } from "@/components/Button";
import { SearchInput } from "@/components/Input";
import { matchesPattern, resolveList } from "../bindings";
import { findTools } from "../toolSearch";
import { PatternList } from "./PatternList";
import { type Pickable, ToolList } from "./ToolList";
import styles from "./ToolPicker.module.css";

type Props = {
  tools: Pickable[];
  /** Names, and with `takesPatterns` patterns too. */
  chosen: string[];
  onChange: (chosen: string[]) => void;
  search: string;
  onSearch: (search: string) => void;
  /** The server's best tools for the search. Without them, tools are found by their words alone. */
  ranked?: { name: string }[];
  /** The server's answer is still to come. */
  isSearching?: boolean;
  takesPatterns?: boolean;
  /** Rows for chosen names that are no tool's, so that they can be unchosen. */
  gone?: Pickable[];
};

/** Chooses among any number of tools. Ticking and unticking change only names, and never a pattern. */
export function ToolPicker(props: Props) {
  const { tools, chosen, onChange, search, onSearch, ranked, isSearching, takesPatterns, gone } = props;
  const text = search.trim();
  const isPattern = Boolean(takesPatterns) && text.includes("*") && !tools.some(({ name }) => name === text);
  const listed = useMemo(() => [...(gone ?? []), ...tools], [gone, tools]);
  const found = useMemo(
    () =>
      isPattern
        ? tools.filter(({ name }) => matchesPattern(text, name))
        : findTools(
            listed,
            text,
            ranked?.map(({ name }) => name),
          ),
    [isPattern, tools, listed, text, ranked],
  );
  const { patterns, patternOf, names } = useChoice(chosen, tools);

  function toggle(some: Pickable[], on: boolean) {
    const toggled = new Set(some.map(({ name }) => name));
    onChange(on ? [...new Set([...chosen, ...toggled])] : chosen.filter((entry) => !toggled.has(entry)));
  }

  const canAddPattern = isPattern && found.length > 0 && !patterns.has(text);
  function addPattern() {
    onChange([...chosen, text]);
    onSearch("");
  }

  const tickable = found.filter(({ name }) => !patternOf.has(name));
  const allTicked = tickable.length > 0 && tickable.every(({ name }) => names.has(name));
  return (
    <div className={styles.picker}>
      <div className={styles.bar}>
        <SearchInput
          label="Search tools"
          placeholder={takesPatterns ? "Search, or type a pattern: get_*" : "Search tools"}
          maxLength={250}
          value={search}
          onValue={onSearch}
          onKeyDown={(event) => {
            if (event.key === "Enter") {
              event.preventDefault(); // it would apply the dialog
              if (canAddPattern) {
                addPattern();
              }
            }
          }}
        />
        <span role="status">
          {names.size.toLocaleString("en")} of {listed.length.toLocaleString("en")} chosen
        </span>
        {isPattern ? (
          <Button size="sm" disabled={!canAddPattern} onClick={addPattern}>
            Add pattern
          </Button>
        ) : (
          <Button
            size="sm"
            disabled={tickable.length === 0 || isSearching}
            onClick={() => toggle(tickable, !allTicked)}
          >
            {allTicked ? "Clear" : "Choose"} {text ? "matches" : "all"}
          </Button>
        )}
      </div>
      <PatternList patterns={patterns} chosen={chosen} onChange={onChange} onShow={onSearch} />
      <ToolList
        tools={found}
        total={listed.length}
        search={text}
        empty={isSearching ? "Searching…" : "No tool matches."}
        isChosen={(name) => names.has(name)}
        patternOf={(name) => patternOf.get(name)}
        onToggle={(tool, on) => toggle([tool], on)}
      />
    </div>
  );
}

/** Returns a list's patterns, all the names that it chooses, and for each tool that a pattern chooses, that pattern. */
function useChoice(chosen: string[], tools: Pickable[]) {
  return useMemo(() => {
    const resolved = resolveList(chosen, tools);
    const matches = [...resolved.patterns].flatMap(([pattern, matched]) =>
      matched.map(({ name }) => [name, pattern] as const),
    );
    return {
      patterns: resolved.patterns,
      patternOf: new Map(matches),
      names: new Set([...resolved.tools.map(({ name }) => name), ...resolved.missing]),
    };
  }, [chosen, tools]);
}
