import { isObject, tryJSON } from "@/api/json";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Markdown } from "@/components/markdown/Markdown";
import styles from "./Conversation.module.css";

/** The text of a model's reply: as JSON if it is that, and otherwise as Markdown. */
export function AnswerText({ text }: { text: string }) {
  const value = tryJSON(text);
  const isStructured = isObject(value) || Array.isArray(value);
  return isStructured ? <CodeBlock className={styles.output} code={text} unfolded /> : <Markdown text={text} />;
}
