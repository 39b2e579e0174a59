import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from "react";
import { IconButton } from "../Button";
import { repeatable } from "../doublePress";
import { rowOpenerClass } from "./PagedTable";
import styles from "./RowPanel.module.css";

type Props<Row> = {
  label: string;
  heading: ReactNode;
  rows: Row[];
  /** The index of the row that is shown, or -1 if the table does not have it. */
  current: number;
  /** With no row, it closes the panel. */
  onOpen: (row?: Row) => void;
  children: ReactNode;
};

const steps: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** Shows one row of a PagedTable beside it. J, K and the arrows step through the rows, and Escape closes it. */
export function RowPanel<Row>({ label, heading, rows, current, onOpen, children }: Props<Row>) {
  const panel = useRef<HTMLElement>(null);
  const neighbour = (step: number) => (current < 0 ? undefined : rows[current + step]);

  function go(step: number) {
    const row = neighbour(step);
    if (row) {
      panel.current?.focus(); // what had the focus may go with the last row
      onOpen(row);
    }
  }

  function close() {
    document.querySelector<HTMLElement>(`tr[aria-current] .${rowOpenerClass}`)?.focus();
    onOpen();
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const step = steps[event.key];
    if (isTaken(event)) {
      return;
    }
    if (event.key === "Escape") {
      close();
    } else if (step) {
      event.preventDefault();
      go(step);
    }
  });
  useLayoutEffect(() => {
    panel.current?.focus();
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <aside ref={panel} aria-label={label} tabIndex={-1} className={styles.panel}>
      <div className={styles.panelHead}>
        {heading}
        <span className={styles.steps}>
          <IconButton
            size="sm"
            icon={ChevronUp}
            label="Previous (K)"
            disabled={!neighbour(-1)}
            onClick={() => go(-1)}
            {...repeatable}
          />
          <IconButton
            size="sm"
            icon={ChevronDown}
            label="Next (J)"
            disabled={!neighbour(1)}
            onClick={() => go(1)}
            {...repeatable}
          />
          <IconButton size="sm" icon={X} label="Close" onClick={close} />
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div tabIndex={0} className={styles.panelBody}>
        {children}
      </div>
    </aside>
  );
}

/** Reports whether a key means something else where it was pressed, so that the panel must ignore it. */
function isTaken({ key, target, altKey, ctrlKey, metaKey, defaultPrevented }: KeyboardEvent): boolean {
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  const hasModifier = altKey || ctrlKey || metaKey;
  const isInControl = within('input:not([type="checkbox"]), select, [role="dialog"], [role="menu"]');
  const scrollsBody = key.startsWith("Arrow") && within(`.${styles.panelBody}`);
  return defaultPrevented || hasModifier || isInControl || scrollsBody;
}
