import { onlineManager } from "@tanstack/react-query";

/** How long the app waits before it sends again, unasked, what a busy server has refused. */
export const busyPauseMS = 5_000;

const pollInterval = 1_000;

let reconnecting: Promise<void> | undefined;

/** Marks the connection as lost, which shows the banner and pauses queries, and resolves when the server answers. */
export function untilReconnected(): Promise<void> {
  reconnecting ??= poll().finally(() => {
    reconnecting = undefined;
  });
  return reconnecting;
}

async function poll() {
  onlineManager.setOnline(false);
  do {
    await new Promise((resolve) => setTimeout(resolve, pollInterval));
  } while (!(await answers()));
  onlineManager.setOnline(true);
}

function answers(): Promise<boolean> {
  return fetch("/healthz", { cache: "no-store", signal: AbortSignal.timeout(5_000) }).then(
    (response) => response.ok,
    () => false,
  );
}
