import { type ShouldBlockFn, useBlocker } from "@tanstack/react-router";
import { useEffect, useState, useSyncExternalStore } from "react";
import { createStore } from "./store";

/**
 * Reports whether a person began a navigation, by the browser's buttons or a link. A dialog that navigates by itself
 * after saving must not be blocked.
 */
const isByPerson: ShouldBlockFn = ({ action }) =>
  ["BACK", "FORWARD", "GO"].includes(action) || document.activeElement instanceof HTMLAnchorElement;

/** How many dialogs and forms have unsaved work. */
const guarded = createStore(0);

/** Reports whether any dialog or form has unsaved work. The shell then keeps the page when the session ends. */
export function useHasUnsavedWork(): boolean {
  return useSyncExternalStore(guarded.subscribe, guarded.get) > 0;
}

/**
 * Holds up each way out of a dialog or a form while it has unsaved work: `close`, a link, and the browser's Back and Forward.
 * `question` is then there until the person has answered it. Before a reload, the browser asks.
 */
export function useLeaveGuard(unsaved: boolean, onClose: () => void) {
  const [closing, setClosing] = useState(false);
  const navigation = useBlocker({ shouldBlockFn: isByPerson, disabled: !unsaved, withResolver: true });
  useEffect(() => {
    if (unsaved) {
      guarded.set(guarded.get() + 1);
      return () => guarded.set(guarded.get() - 1);
    }
  }, [unsaved]);

  const close = unsaved ? () => setClosing(true) : onClose;
  if (navigation.status === "blocked") {
    return { close, question: { onLeave: navigation.proceed, onStay: navigation.reset } };
  }
  return { close, question: closing ? { onLeave: onClose, onStay: () => setClosing(false) } : undefined };
}
