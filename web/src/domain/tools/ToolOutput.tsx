import type { Schemas } from "@/api/client";
import { CodeBlock } from "@/components/code/CodeBlock";
import styles from "./Tools.module.css";

/** What a tool answered. It is never read as Markdown. */
export function ToolOutput({ text, images = [] }: { text: string; images?: Schemas["ToolImage"][] }) {
  return (
    <>
      {text && <CodeBlock code={text} />}
      {!text && images.length === 0 && <p className={styles.nothing}>The response is empty.</p>}
      {images.map(({ media_type, data }, i) => (
        <img
          // biome-ignore lint/suspicious/noArrayIndexKey: a result's images never change
          key={i}
          className={styles.image}
          src={`data:${media_type};base64,${data}`}
          alt={`Result ${i + 1} of the tool`}
        />
      ))}
    </>
  );
}
