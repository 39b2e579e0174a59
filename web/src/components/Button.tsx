import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Button.module.css";
import { Spinner } from "./Spinner";
import { Tooltip } from "./Tooltip";

type Look = { variant?: "primary" | "secondary" | "ghost" | "danger"; size?: "sm" | "md" };

/** The class that makes a link look like a button. */
export function buttonClass({ variant = "secondary", size = "md" }: Look = {}): string {
  return clsx(styles.button, styles[variant], size === "sm" && styles.small);
}

type Props = ComponentProps<"button"> &
  Look & {
    icon?: LucideIcon;
    /** Shows a spinner and ignores clicks, but keeps the focus. */
    busy?: boolean;
  };

export function Button({ variant, size, icon: Icon, busy, className, children, onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      className={clsx(buttonClass({ variant, size }), className)}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A button that shows only an icon. Its label is its name and its tooltip. */
export function IconButton({ label, className, ...rest }: Props & { label: string; icon: LucideIcon }) {
  return (
    <Tooltip text={label}>
      <Button variant="ghost" aria-label={label} className={clsx(styles.square, className)} {...rest} />
    </Tooltip>
  );
}
