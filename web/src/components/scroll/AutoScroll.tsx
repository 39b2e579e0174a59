import { type ReactNode, useCallback, useEffect, useRef } from "react";
import styles from "./AutoScroll.module.css";

const nearEndPX = 32;

/**
 * Keeps the end of its content in view once that starts `growing`. It stops when the reader scrolls up or presses
 * something in it, and goes on when they scroll back to the end.
 */
export function AutoScroll({ growing, children }: { growing: boolean; children: ReactNode }) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);

  const setFollowing = useCallback((follows: boolean) => {
    following.current = follows;
    // When content above is removed, the browser's own anchoring scrolls up, which would pass for the reader doing so.
    scroller.current?.style.setProperty("overflow-anchor", follows ? "none" : "auto");
  }, []);

  useEffect(() => setFollowing(following.current || growing), [growing, setFollowing]);

  useEffect(() => {
    const element = scroller.current;
    if (element?.firstElementChild) {
      const observer = new ResizeObserver(() => {
        if (following.current) {
          element.scrollTo({ top: element.scrollHeight });
          lastTop.current = element.scrollTop; // content that has shrunk is not the reader scrolling up
        }
      });
      observer.observe(element);
      observer.observe(element.firstElementChild);
      return () => observer.disconnect();
    }
  }, []);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: Element) {
    const isAtEnd = scrollHeight - scrollTop - clientHeight < nearEndPX;
    if (isAtEnd || scrollTop < lastTop.current) {
      setFollowing(isAtEnd);
    }
    lastTop.current = scrollTop;
  }

  function onClick(target: Element) {
    setFollowing(following.current && growing && !target.closest("button, summary, select"));
  }

  return (
    <div
      ref={scroller}
      className={styles.scroller}
      onScroll={(event) => onScroll(event.currentTarget)}
      onClickCapture={(event) => onClick(event.target as Element)}
    >
      <div className={styles.output}>{children}</div>
    </div>
  );
}
