import { useEffectEvent, useLayoutEffect } from "react";

const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** The modifier of shortcuts on this device, as its keyboard shows it. */
export const commandKey = isApple ? "⌘" : "Ctrl";

/** The same modifier, as `aria-keyshortcuts` names it. */
export const ariaCommandKey = isApple ? "Meta" : "Control";

/**
 * Calls `action` when a key is pressed with Ctrl or Cmd, unless a dialog is open. If `shift` is true, Shift must be
 * down too; if it is false, Shift must be up.
 */
export function useShortcut(key: string, action: () => void, shift?: boolean) {
  useKey(action, (event) => {
    const hasCommandKey = event.ctrlKey || event.metaKey;
    const shiftMatches = shift === undefined || shift === event.shiftKey;
    return event.key === key && hasCommandKey && shiftMatches;
  });
}

/** Calls `action` when a letter is pressed alone, in either case, unless it is typed or a dialog is open. */
export function useLetterKey(letter: string, action: () => void) {
  useKey(action, (event) => isBareKey(event) && event.key.toUpperCase() === letter.toUpperCase());
}

/** Reports whether a character's key is pressed with no modifier but Shift, and outside all that takes typing. */
export function isBareKey({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  const takesTyping = 'input, textarea, select, [contenteditable], [role="menu"]';
  const isTyped = target instanceof Element && target.closest(takesTyping) !== null;
  return !isTyped && !ctrlKey && !metaKey && !altKey && key.length === 1;
}

/** A key that is held down acts once. */
function useKey(action: () => void, matches: (event: KeyboardEvent) => boolean) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!matches(event)) {
      return;
    }
    const isDialogOpen = document.querySelector('[role="dialog"]') !== null;
    if (event.defaultPrevented || isDialogOpen) {
      return;
    }
    event.preventDefault();
    if (!event.repeat) {
      action();
    }
  });
  // A key works from the first frame that shows its button.
  useLayoutEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
