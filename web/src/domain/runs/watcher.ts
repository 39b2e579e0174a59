import { send } from "@/api/client";
import { busyPauseMS } from "@/api/connection";
import { isBusy, Problem } from "@/api/problem";
import { createStore } from "@/components/store";
import { readEvents } from "./events";
import { runURL } from "./queries";
import { applyEvents, type RunEvent } from "./reducer";
import { emptyTranscript, hasEnded, type Transcript } from "./transcript";

const reconnectMS = 1000;
/** A waiting run has no stream, and someone else may answer it. */
const waitingPollMS = 5000;
/** The pause after one event is drawn, and the longest after many. */
const drawPauseMS = 15;
const longestDrawPauseMS = 400;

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
    const headers = { "Last-Event-ID": String(store.get().transcript.lastID) };
    const { body } = await send(new Request(runURL(project, id, "events"), { headers, signal }));
    const gatherer = createGatherer((events) => {
      if (!signal.aborted) {
        store.set({ transcript: applyEvents(store.get().transcript, events) });
        onEvents();
      }
    });
    try {
      for await (const events of body ? readEvents(body) : []) {
        signal.throwIfAborted();
        gatherer.add(events);
      }
    } finally {
      gatherer.finish();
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

/**
 * Hands events on at once if they come seldom, and otherwise in batches. The more stored events a batch has, the longer
 * the next one gathers, so the page does not draw each turn of a long run on its way to the end.
 */
function createGatherer(draw: (events: RunEvent[]) => void) {
  let gathered: RunEvent[] = [];
  let pause: ReturnType<typeof setTimeout> | undefined;

  function drawGathered() {
    const events = gathered;
    gathered = [];
    pause = undefined;
    if (events.length > 0) {
      draw(events);
      const stored = events.filter(({ id }) => id).length;
      pause = setTimeout(drawGathered, Math.min(drawPauseMS * (1 + stored), longestDrawPauseMS));
    }
  }

  return {
    add(events: RunEvent[]) {
      for (const event of events) {
        gathered.push(event);
      }
      if (pause === undefined) {
        drawGathered();
      }
    },
    finish() {
      clearTimeout(pause);
      drawGathered();
      clearTimeout(pause);
    },
  };
}
