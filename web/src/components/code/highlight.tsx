import type { ReactNode } from "react";
import styles from "./Code.module.css";

export type Language = "json" | "python" | "text";

const pythonKeywords =
  "and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|" +
  "lambda|not|or|pass|raise|return|try|while|with|yield|None|True|False";

/** Each group's name is the class of what it matches. */
const grammars = {
  json: /(?<key>"(?:[^"\\\n]|\\.)*"(?=:))|(?<string>"(?:[^"\\\n]|\\.)*"?)|(?<number>-?\d[-+.\deE]*)|(?<keyword>true|false|null)/g,
  python: new RegExp(
    String.raw`(?<comment>#.*)|(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)|` +
      String.raw`\b(?:(?<number>\d[\d._]*)|(?<keyword>${pythonKeywords}))\b`,
    "g",
  ),
};

/** Longer text would make more elements than its colours are worth. */
const maxLength = 16_000;

/** Returns code with its tokens coloured. Plain text and very long code come back as they are. */
export function highlight(code: string, language: Language): ReactNode {
  if (language === "text" || code.length > maxLength) {
    return code;
  }
  const nodes: ReactNode[] = [];
  let end = 0;
  for (const { 0: found, index, groups = {} } of code.matchAll(grammars[language])) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "";
    nodes.push(
      code.slice(end, index),
      <span key={index} className={styles[kind]}>
        {found}
      </span>,
    );
    end = index + found.length;
  }
  return [...nodes, code.slice(end)];
}
