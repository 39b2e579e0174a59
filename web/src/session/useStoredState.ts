import { useEffect, useEffectEvent, useRef, useState } from "react";
import { printJSON, tryJSON } from "@/api/json";
import { useStorageKey } from "./storage";

const typingPauseMS = 250;

/** Returns the start of the name of everything that is stored for one prompt, pipeline or run. */
export function storagePrefix(id: string): string {
  return `${id}:`;
}

/** What the browser has no room for, by key. It lasts until the tab is closed or reloaded. */
const overflow = new Map<string, unknown>();

function warnOfOverflow(event: BeforeUnloadEvent) {
  if (overflow.size > 0) {
    event.preventDefault();
  }
}

function readStored<Value>(key: string): Value | undefined {
  return tryJSON(localStorage.getItem(key) ?? "") as Value | undefined;
}

/** Stores a value at once, or removes it if it is undefined. A `useStoredState` that mounts later starts from it. */
export function writeStored<Value>(key: string, value: Value | undefined, safe = (value: Value) => value) {
  try {
    if (value === undefined) {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, printJSON(safe(value)));
    }
    overflow.delete(key);
  } catch {
    overflow.set(key, value);
    window.addEventListener("beforeunload", warnOfOverflow); // it outlasts the component, as the value does
  }
}

/**
 * Like `useState`, for a person's own value in local storage: it survives a reload, and is shared among tabs. `safe`
 * returns the part of a value that may be written to storage. The third result is true while the browser has no room
 * for the value. `name` must not change between renders.
 */
export function useStoredState<Value>(name: string, safe = (value: Value) => value) {
  const key = useStorageKey("draft", name);
  const [value, setValue] = useState(() => (overflow.get(key) as Value | undefined) ?? readStored<Value>(key));
  const [tooLarge, setTooLarge] = useState(overflow.has(key));
  const written = useRef(value);

  const write = useEffectEvent(() => {
    if (value === written.current) {
      return;
    }
    written.current = value;
    writeStored(key, value, safe);
    setTooLarge(overflow.has(key));
  });

  useEffect(() => {
    if (value !== written.current) {
      const timer = setTimeout(write, typingPauseMS);
      return () => clearTimeout(timer);
    }
  }, [value]);

  useEffect(() => {
    const leaving = new AbortController();
    const adopt = (event: StorageEvent) => {
      if (event.key === key) {
        overflow.delete(key);
        written.current = readStored<Value>(key);
        setValue(written.current);
      }
    };
    window.addEventListener("storage", adopt, leaving);
    window.addEventListener("pagehide", () => write(), leaving);
    return () => {
      leaving.abort();
      write();
    };
  }, [key]);

  return [value, setValue, tooLarge] as const;
}
