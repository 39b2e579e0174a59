import clsx from "clsx";
import { ArrowLeft } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "@/components/Button";
import styles from "./Builder.module.css";

type Props = {
  /** The region's name, which stays while its title changes. */
  label: string;
  title: string;
  back?: { label: string; go: () => void };
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
};

/** A column with a heading. If it has replaced the control that had the focus, it takes the focus. */
export function Pane({ label, title, back, actions, className, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) {
      heading.current?.focus();
    }
  }, []);
  return (
    <section aria-label={label} className={clsx(styles.pane, className)}>
      <div className={styles.paneHeading}>
        {back && <IconButton size="sm" icon={ArrowLeft} label={back.label} onClick={back.go} />}
        <h2 ref={heading} tabIndex={-1} className="truncate">
          {title}
        </h2>
        {actions}
      </div>
      {children}
    </section>
  );
}
