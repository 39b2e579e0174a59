import { idOf, type Session, useAccess } from "./access";

/** What is kept: edits and inputs, an answer in the queue, or a choice such as the last project. */
type Kind = "draft" | "answer" | "choice";

/** Returns the key in local storage of something that is one person's. Nobody else who signs in is shown it. */
export function storageKey(session: Session, kind: Kind, name: string): string {
  return `toolroom:${kind}:${idOf(session)}:${name}`;
}

/** Returns the `storageKey` of the person who is signed in. */
export function useStorageKey(kind: Kind, name: string): string {
  return storageKey(useAccess().session, kind, name);
}

/** Returns the keys of all that this browser keeps for a person. */
export function keysOf(session: Session): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith("toolroom:") && key.split(":")[2] === idOf(session));
}

/** Version 0.1 kept drafts under this prefix, with no owner. */
const unownedPrefix = "toolroom:prompt:";

function unownedKeys(): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(unownedPrefix));
}

/** Gives drafts that have no owner to the person whose session has lasted since they were written. */
export function adoptUnownedDrafts(session: Session) {
  for (const key of unownedKeys()) {
    const text = localStorage.getItem(key) ?? "";
    localStorage.removeItem(key); // there may be no room for both
    try {
      localStorage.setItem(storageKey(session, "draft", key.slice(unownedPrefix.length)), text);
    } catch {
      localStorage.setItem(key, text);
    }
  }
}

/** Removes the drafts that have no owner. It is called at a sign-in, as they may be someone else's. */
export function dropUnownedDrafts() {
  for (const key of unownedKeys()) {
    localStorage.removeItem(key);
  }
}
