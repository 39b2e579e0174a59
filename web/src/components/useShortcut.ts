import { useEffectEvent, useLayoutEffect } from "react";

export const commandKey = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Acts on Ctrl or Cmd with a key, anywhere on the page but in a dialog. `shift` can want Shift down, or up. */
export function useShortcut(key: string, action: () => void, shift?: boolean) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isMeant = event.key === key && (event.ctrlKey || event.metaKey) && !event.defaultPrevented;
    if (isMeant && (shift ?? event.shiftKey) === event.shiftKey && !document.querySelector('[role="dialog"]')) {
      event.preventDefault();
      if (!event.repeat) {
        action();
      }
    }
  });
  // A key works from the first frame that shows its button.
  useLayoutEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
