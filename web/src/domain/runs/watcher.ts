import { send } from "@/api/client";
import { busyPauseMS } from "@/api/connection";
import { isBusy, Problem } from "@/api/problem";
import { createStore } from "@/components/store";
import { readEvents } from "./events";
import { applyEvent, emptyTranscript, hasEnded, type Transcript } from "./transcript";

const reconnectMS = 1000;
/** A waiting run has no stream, and someone else may answer it. */
const waitingPollMS = 5000;

/** Keeps a run's transcript up to date, across broken connections. With no id, it does nothing. */
export function createWatcher(project: string, runID: string | undefined) {
  const store = createStore<{ transcript: Transcript; error?: Error }>({ transcript: emptyTranscript });
  let connection = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function stop() {
    connection.abort();
    clearTimeout(timer);
  }

  /** Reads on from the last event. It resolves when the first events have come, or when reading has failed. */
  function follow(): Promise<void> {
    stop();
    connection = new AbortController();
    const { signal } = connection;
    return new Promise((caughtUp) => {
      const reading = runID ? read(runID, signal, caughtUp) : Promise.resolve(undefined);
      reading.catch(afterFailure).then((pause) => {
        caughtUp();
        if (pause && !signal.aborted) {
          timer = setTimeout(follow, pause);
        }
      });
    });
  }

  /** Returns how long to pause before reading again, unless the run has ended. */
  async function read(id: string, signal: AbortSignal, onEvents: () => void): Promise<number | undefined> {
    const url = `/api/v1/runs/${encodeURIComponent(id)}/events?${new URLSearchParams({ project })}`;
    const headers = { "Last-Event-ID": String(store.get().transcript.lastID) };
    const { body } = await send(new Request(url, { headers, signal }));
    for await (const events of body ? readEvents(body) : []) {
      signal.throwIfAborted();
      store.set({ transcript: events.reduce(applyEvent, store.get().transcript) });
      onEvents();
    }
    const { summary } = store.get().transcript;
    if (!hasEnded(summary)) {
      return summary?.status === "waiting" ? waitingPollMS : reconnectMS;
    }
  }

  function afterFailure(error: unknown): number | undefined {
    if (!(error instanceof Problem) || error.status === 0) {
      return reconnectMS;
    }
    // While the server is only busy, a run that is already shown stays, with what was typed into it.
    if (!isBusy(error) || !store.get().transcript.summary) {
      store.set({ ...store.get(), error });
    }
    return isBusy(error) ? busyPauseMS : undefined;
  }

  return { get: store.get, subscribe: store.subscribe, follow, stop };
}
