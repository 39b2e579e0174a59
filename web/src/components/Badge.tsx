import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./Badge.module.css";
import { Spinner } from "./Spinner";
import tones from "./tones.module.css";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

type Props = ComponentProps<"span"> & { tone?: Tone; dot?: boolean };

export function Badge({ tone = "neutral", dot, className, ...rest }: Props) {
  return <span className={clsx(styles.badge, tones[tone], dot && styles.dot, className)} {...rest} />;
}

/** How a status is shown. The accent tone means that something is at work. */
export type StatusLook = { label: string; tone: Tone };

/** A badge with a dot, or with a spinner if its status means that work is in progress. */
export function StatusBadge({ label, tone }: StatusLook) {
  const moving = tone === "accent";
  return (
    <Badge tone={tone} dot={!moving}>
      {moving && <Spinner />}
      {label}
    </Badge>
  );
}
