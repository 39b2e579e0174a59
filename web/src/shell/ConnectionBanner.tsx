import { onlineManager } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { Spinner } from "@/components/Spinner";
import styles from "./Shell.module.css";

/** Says so while the server cannot be reached. */
export function ConnectionBanner() {
  const online = useSyncExternalStore(onlineManager.subscribe, () => onlineManager.isOnline());
  return (
    <div aria-live="assertive">
      {!online && (
        <p className={styles.banner}>
          <Spinner />
          The connection to Toolroom is lost. Reconnecting…
        </p>
      )}
    </div>
  );
}
