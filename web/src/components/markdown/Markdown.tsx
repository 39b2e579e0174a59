import { Component, lazy, memo, type ReactNode, Suspense, useDeferredValue } from "react";
import styles from "./Markdown.module.css";
import { isCheapToParse } from "./parseCost";

const Rendered = lazy(async () => ({ default: (await import("./Rendered")).Rendered }));

/** Shows untrusted Markdown. It is plain text until the renderer has been fetched, and wherever that cannot cope. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const settled = useDeferredValue(text); // a fast stream must not hold up typing
  const plain = <p className={styles.plain}>{text}</p>;
  return (
    <div className={styles.markdown}>
      {isCheapToParse(text) ? (
        <FallbackBoundary fallback={plain}>
          <Rendered text={settled} />
        </FallbackBoundary>
      ) : (
        plain
      )}
    </div>
  );
});

/** Shows the fallback while its children load, and if they fail. */
class FallbackBoundary extends Component<{ fallback: ReactNode; children: ReactNode }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    const { fallback, children } = this.props;
    return this.state.failed ? fallback : <Suspense fallback={fallback}>{children}</Suspense>;
  }
}
