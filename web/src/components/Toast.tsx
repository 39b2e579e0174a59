import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { Button } from "./Button";
import { createStore } from "./store";
import styles from "./Toast.module.css";

type Toast = { id: number; text: string; failed: boolean };

// There is one at a time, so that a success is never seen beside the failure that it followed.
const shown = createStore<Toast | undefined>(undefined);
let lastID = 0;

function show(text: string, failed: boolean) {
  const id = ++lastID;
  shown.set({ id, text, failed });
  setTimeout(() => id === lastID && dismissToast(), failed ? 15_000 : 5_000);
}

export function dismissToast() {
  shown.set(undefined);
}

/** Says briefly that something was done. */
export function toast(text: string) {
  show(text, false);
}

/** Reports a failure that has no form to show it. */
export function toastError(error: Error) {
  show(error.message, true);
}

/** Shows the current toast. The app mounts it once. */
export function Toaster() {
  const current = useSyncExternalStore(shown.subscribe, shown.get);
  return (
    <section aria-label="Notifications" aria-live="polite" className={styles.toaster}>
      {current && (
        <div key={current.id} className={styles.toast}>
          {current.failed ? (
            <CircleAlert aria-hidden color="var(--danger)" />
          ) : (
            <CircleCheck aria-hidden color="var(--success)" />
          )}
          <p>{current.text}</p>
          <Button variant="ghost" size="sm" icon={X} aria-label="Dismiss" onClick={dismissToast} />
        </div>
      )}
    </section>
  );
}
