import { lazy, memo, Suspense, useDeferredValue } from "react";
import styles from "./Markdown.module.css";

const Rendered = lazy(async () => ({ default: (await import("./Rendered")).Rendered }));

/** Longer text takes the parser long enough to stall the page. */
const maxLength = 50_000;

/** Shows untrusted Markdown. It is plain text until the renderer has been fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const settled = useDeferredValue(text); // a fast stream must not hold up typing
  const plain = <p className={styles.plain}>{text}</p>;
  return (
    <div className={styles.markdown}>
      {text.length > maxLength ? (
        plain
      ) : (
        <Suspense fallback={plain}>
          <Rendered text={settled} />
        </Suspense>
      )}
    </div>
  );
});
