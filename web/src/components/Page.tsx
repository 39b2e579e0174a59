import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import styles from "./Page.module.css";

/** Names the browser's tab, for a page that has no PageHeader. */
export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Toolroom`;
  }, [title]);
}

type HeaderProps = {
  title: string;
  /** A link to the page above this one. */
  parent?: ReactNode;
  /** Follows the title: badges, say. */
  detail?: ReactNode;
  /** The page's actions. */
  children?: ReactNode;
};

/** The bar at the top of every page. It also names the browser's tab. */
export function PageHeader({ title, parent, detail, children }: HeaderProps) {
  useTitle(title);
  return (
    <header className={styles.header}>
      {parent && (
        <span className={styles.parent}>
          {parent}
          <ChevronRight aria-hidden />
        </span>
      )}
      <h1 className="truncate">{title}</h1>
      {detail}
      <div className={styles.actions}>{children}</div>
    </header>
  );
}

/** The part of a page that scrolls, as one column. */
export function PageBody({ wide, children }: { wide?: boolean; children: ReactNode }) {
  return (
    <div className={styles.scroller}>
      <div className={clsx(styles.column, wide && styles.wide)}>{children}</div>
    </div>
  );
}

type SectionProps = { title: string; description?: ReactNode; actions?: ReactNode; children?: ReactNode };

/** A part of a page with a heading, which is also its name for screen readers. */
export function Section({ title, description, actions, children }: SectionProps) {
  return (
    <section aria-label={title} className={styles.section}>
      <div className={styles.heading}>
        <div>
          <h2>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        <div className={styles.actions}>{actions}</div>
      </div>
      {children}
    </section>
  );
}
