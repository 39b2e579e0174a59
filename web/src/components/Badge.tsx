import clsx from "clsx";
import type { ComponentProps } from "react";
import styles from "./Badge.module.css";
import tones from "./tones.module.css";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

type Props = ComponentProps<"span"> & { tone?: Tone; dot?: boolean };

export function Badge({ tone = "neutral", dot, className, ...rest }: Props) {
  return <span className={clsx(styles.badge, tones[tone], dot && styles.dot, className)} {...rest} />;
}
