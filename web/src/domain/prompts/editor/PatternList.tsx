import { X } from "lucide-react";
import { Button, IconButton } from "@/components/Button";
import { count } from "@/components/format";
import styles from "./ToolPicker.module.css";

type Props = {
  /** The tools that each pattern of `chosen` matches. */
  patterns: Map<string, { name: string }[]>;
  chosen: string[];
  onChange: (chosen: string[]) => void;
  onShow: (pattern: string) => void;
};

/** The patterns of a binding's list, each with what it matches. */
export function PatternList({ patterns, chosen, onChange, onShow }: Props) {
  if (patterns.size === 0) {
    return null;
  }
  function replace(pattern: string, names: string[]) {
    onChange([...new Set(chosen.flatMap((entry) => (entry === pattern ? names : entry)))]);
  }
  return (
    <ul aria-label="Patterns" className={styles.patterns}>
      {[...patterns].map(([pattern, matched]) => {
        const names = matched.map(({ name }) => name);
        return (
          <li key={pattern}>
            <button type="button" title="Show what it matches" onClick={() => onShow(pattern)}>
              <code className="truncate">{pattern}</code>
              {names.length > 0 ? (
                <span className="truncate">
                  {count(names.length, "tool")}: {names.slice(0, 8).join(", ")}
                </span>
              ) : (
                <span className={`truncate ${styles.unmatched}`}>Matches no tool, so a run is refused</span>
              )}
            </button>
            {names.length > 0 && (
              <Button
                size="sm"
                variant="ghost"
                title="Replace the pattern with the tools that it matches now, so that you can untick some"
                onClick={() => replace(pattern, names)}
              >
                Use names
              </Button>
            )}
            <IconButton size="sm" icon={X} label={`Remove ${pattern}`} onClick={() => replace(pattern, [])} />
          </li>
        );
      })}
    </ul>
  );
}
