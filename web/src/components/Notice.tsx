import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import styles from "./Notice.module.css";
import tones from "./tones.module.css";

const icons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

type Props = { tone?: Tone; title?: string; action?: ReactNode; className?: string; children?: ReactNode };

/** A message in the flow of a page or a form. */
export function Notice({ tone = "neutral", title, action, className, children }: Props) {
  const Icon = icons[tone];
  return (
    <div className={clsx(styles.notice, tones[tone], className)} role={tone === "danger" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className={styles.text}>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {action}
    </div>
  );
}
