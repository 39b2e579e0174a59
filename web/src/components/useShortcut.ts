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
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const hasCommandKey = event.ctrlKey || event.metaKey;
    const shiftMatches = shift === undefined || shift === event.shiftKey;
    if (event.key !== key || !hasCommandKey || !shiftMatches) {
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
