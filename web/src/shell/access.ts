import { createContext, use } from "react";

/** The current project, and what the person may do. The server enforces the same. */
export type Access = {
  /** The project's name. */
  project: string;
  /** May manage the org: its providers, endpoints and people. */
  admin: boolean;
  /** May change the project's prompts, tools and secrets, and run in it. */
  canEdit: boolean;
};

export const AccessContext = createContext<Access | null>(null);

export function useAccess(): Access {
  const access = use(AccessContext);
  if (!access) {
    throw new Error("useAccess is for pages inside the shell");
  }
  return access;
}

/** Returns the current project's name. Pages are mounted afresh when it changes. */
export function useProject(): string {
  return useAccess().project;
}
