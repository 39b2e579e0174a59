import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { Button } from "./Button";
import { createStore } from "./store";
import styles from "./Toast.module.css";

type Toast = { id: number; text: string; failed: boolean };

const shown = createStore<Toast[]>([]);
let lastID = 0;

function show(text: string, failed: boolean) {
  const id = ++lastID;
  shown.set([...shown.get().slice(-2), { id, text, failed }]);
  setTimeout(() => dismiss(id), failed ? 12_000 : 5_000);
}

function dismiss(id: number) {
  shown.set(shown.get().filter((toast) => toast.id !== id));
}

/** Says briefly that something was done. */
export function toast(text: string) {
  show(text, false);
}

/** Reports a failure that has no form to show it. */
export function toastError(error: Error) {
  show(error.message, true);
}

export function Toaster() {
  const toasts = useSyncExternalStore(shown.subscribe, shown.get);
  return (
    <section aria-label="Notifications" aria-live="polite" className={styles.toaster}>
      {toasts.map(({ id, text, failed }) => (
        <div key={id} className={styles.toast}>
          {failed ? (
            <CircleAlert aria-hidden color="var(--danger)" />
          ) : (
            <CircleCheck aria-hidden color="var(--success)" />
          )}
          <p>{text}</p>
          <Button variant="ghost" size="sm" icon={X} aria-label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </section>
  );
}
