import type { ComponentProps } from "react";
import { Button } from "@/components/Button";
import { ariaCommandKey, commandKey, useShortcut } from "@/components/useShortcut";
import styles from "./Queue.module.css";

type Props = ComponentProps<typeof Button> & {
  /** The key that presses it, with Ctrl or Cmd. */
  shortcut?: string;
  /** Whether Shift must be down, or up. By default it may be either, as some keyboards need it for punctuation. */
  shift?: boolean;
  onPress: () => void;
};

/** A button that shows its shortcut. */
export function KeyButton({ shortcut = "", shift, onPress, children, ...rest }: Props) {
  useShortcut(shortcut, () => rest.busy || onPress(), shift);
  const modifiers = `${ariaCommandKey}${shift ? "+Shift" : ""}`;
  return (
    <Button aria-keyshortcuts={shortcut ? `${modifiers}+${shortcut}` : undefined} onClick={onPress} {...rest}>
      {children}
      {shortcut && (
        <kbd aria-hidden className={styles.key} data-on={rest.variant}>
          {commandKey} {shift && "⇧ "}
          {shortcut === "Enter" ? "↵" : shortcut}
        </kbd>
      )}
    </Button>
  );
}
