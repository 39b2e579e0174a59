import { useEffect, useEffectEvent } from "react";

export const commandKey = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Acts on Ctrl or Cmd with a key, anywhere on the page but in a dialog. */
export function useShortcut(key: string, action: () => void) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isMeant = event.key === key && (event.ctrlKey || event.metaKey) && !event.defaultPrevented;
    if (isMeant && !document.querySelector('[role="dialog"]')) {
      event.preventDefault();
      if (!event.repeat) {
        action();
      }
    }
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
