import type { ComponentProps } from "react";
import { Button } from "./Button";
import styles from "./KeyButton.module.css";
import { ariaCommandKey, commandKey, useLetterKey, useShortcut } from "./useShortcut";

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

type LetterProps = ComponentProps<typeof Button> & { letter: string; onPress: () => void };

/** A button that one letter presses, with no modifier, and that shows this letter. */
export function LetterButton({ letter, onPress, children, ...rest }: LetterProps) {
  useLetterKey(letter, () => rest.busy || rest.disabled || onPress());
  return (
    <Button aria-keyshortcuts={letter} onClick={onPress} {...rest}>
      {children}
      <kbd aria-hidden className={styles.key} data-on={rest.variant}>
        {letter}
      </kbd>
    </Button>
  );
}
