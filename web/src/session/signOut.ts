import { api } from "@/api/client";
import type { Session } from "./access";
import { keysOf } from "./storage";

/** What pages have to do while there is still a session. */
export const beforeSignOut = new Set<() => Promise<void>>();

/** Leaves nothing of the person in the browser: drafts are in its storage, and a new page empties its memory. */
export async function signOut(session: Session) {
  await Promise.all([...beforeSignOut].map((finish) => finish()));
  await api.DELETE("/api/v1/session");
  for (const key of keysOf(session)) {
    localStorage.removeItem(key);
  }
  location.assign("/sign-in");
}
