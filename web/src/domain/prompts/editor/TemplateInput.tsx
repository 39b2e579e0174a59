import clsx from "clsx";
import { createElement, type ReactNode } from "react";
import { usesIn } from "../template";
import { useEditing } from "./context";
import styles from "./Messages.module.css";

type Props = { label: string; placeholder: string; mono?: boolean; value: string; onValue: (value: string) => void };

/**
 * A plain textarea over a copy of its text, which marks the variables and gives it its height. Hundreds of these cost
 * less than a few code editors.
 */
export function TemplateInput({ label, placeholder, mono, value, onValue }: Props) {
  const { readOnly } = useEditing();
  return (
    <div className={clsx(styles.template, mono && styles.mono)}>
      <div aria-hidden>{marked(value)} </div>
      <textarea
        aria-label={label}
        rows={1}
        placeholder={placeholder}
        spellCheck={false}
        readOnly={readOnly}
        value={value}
        onChange={({ target }) => onValue(target.value)}
      />
    </div>
  );
}

function marked(text: string): ReactNode[] {
  let done = 0;
  const nodes = usesIn(text).flatMap(({ start, end }, n) => {
    const before = text.slice(done, start);
    done = end;
    return [before, createElement("mark", { key: n }, text.slice(start, end))];
  });
  return [...nodes, text.slice(done)];
}
