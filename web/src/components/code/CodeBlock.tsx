import clsx from "clsx";
import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { memo, useMemo, useState } from "react";
import { indentJSON, isJSON } from "@/api/json";
import { Button } from "../Button";
import { CopyButton } from "../CopyButton";
import { count } from "../format";
import styles from "./Code.module.css";
import { highlight, type Language } from "./highlight";
import { shortenLines } from "./longLines";

type Props = {
  code: string;
  /** By default, JSON is laid out and coloured, and anything else is text. */
  language?: Language;
  /** Shows long code in full, in place of its start and a button. */
  unfolded?: boolean;
  /** Keeps every line in view while it is folded, and hides only the rest of each very long one. */
  everyLine?: boolean;
  className?: string;
};

const foldedLines = 12;
const foldedLength = 1200;
/** Less than this is not worth a button. */
const leastHidden = 120;

/** Code to read and to copy. */
export const CodeBlock = memo(function CodeBlock({ code, language, unfolded, everyLine, className }: Props) {
  const [open, setOpen] = useState(false);
  const { text, grammar, start } = useMemo(() => {
    const laysOut = language === undefined && isJSON(code);
    const enough = open || unfolded || everyLine ? undefined : foldedLength + leastHidden; // the rest need not be laid out
    const text = laysOut ? indentJSON(code, enough) : code.trimEnd();
    const start = everyLine ? shortenLines(text) : text.slice(0, foldedLength).split("\n", foldedLines).join("\n");
    return { text, start, grammar: language ?? (laysOut ? "json" : "text") };
  }, [code, language, open, unfolded, everyLine]);
  const folds = !unfolded && text.length > start.length + leastHidden;

  return (
    <div className={clsx(styles.block, className)}>
      <pre>{highlight(folds && !open ? start : text, grammar)}</pre>
      <div className={styles.copy}>
        <CopyButton text={code} />
      </div>
      {folds && (
        <Button
          size="sm"
          variant="ghost"
          className={styles.fold}
          aria-expanded={open}
          icon={open ? ChevronsDownUp : ChevronsUpDown}
          onClick={() => setOpen(!open)}
        >
          {open ? "Show less" : `Show all ${count(code.length, "character")}`}
        </Button>
      )}
    </div>
  );
});
