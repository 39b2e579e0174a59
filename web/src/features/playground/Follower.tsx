import { type ReactNode, useEffect, useRef } from "react";
import styles from "./Playground.module.css";

const nearEndPX = 32;

/** Scrolls with its growing content, until the reader scrolls up or opens something in it. */
export function Follower({ children }: { children: ReactNode }) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) {
      return;
    }
    const leaving = new AbortController();
    let following = true;
    let lastTop = 0;
    const onScroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      following = scrollHeight - scrollTop - clientHeight < nearEndPX || (following && scrollTop >= lastTop);
      lastTop = scrollTop;
    };
    const onClick = ({ target }: Event) => {
      following &&= !(target as Element).closest('summary, [aria-expanded="false"]');
    };
    element.addEventListener("scroll", onScroll, leaving);
    element.addEventListener("click", onClick, leaving);
    const observer = new ResizeObserver(() => following && element.scrollTo({ top: element.scrollHeight }));
    observer.observe(element.firstElementChild);
    return () => {
      leaving.abort();
      observer.disconnect();
    };
  }, []);

  return (
    <div ref={scroller} className={styles.scroller}>
      <div className={styles.output}>{children}</div>
    </div>
  );
}
