import { createContext, use } from "react";
import type { Schemas } from "@/api/client";

export type Session = Schemas["Session"];
export type Role = Schemas["Grant"]["role"];

export const defaultProject = "default";

/** The current project, and what the person may do. The server enforces the same. */
export type Access = {
  session: Session;
  /** The project's name. */
  project: string;
  /** Its id, which outlasts a rename. If the person has no such project, it is the name. */
  projectID: string;
  /** May manage the org: its providers, endpoints and people. */
  admin: boolean;
  /** May change the project's prompts, tools and secrets, and run in it. */
  canEdit: boolean;
  /** May read the project's prompts, tools and runs. */
  canView: boolean;
  /** May give a score to any run of the project. */
  canScore: boolean;
  /** Has a queue in the project, as a tasker or a reviewer. */
  canWork: boolean;
};

/** Returns the id of whoever has a session. */
export function idOf({ person, token }: Session): string {
  return (person ?? token)?.id ?? "";
}

/** Returns the names of the projects in which a session has a role, or one that includes it. */
export function projectsWith(session: Session, role: Role): string[] {
  return session.projects
    .filter(({ roles }) => roles.some((held) => held === role || held === "owner" || held === "admin"))
    .map(({ name }) => name);
}

/** With no project asked for, it takes one that the person can view (the default one if it can), or else work in. */
export function accessOf(session: Session, asked?: string): Access {
  const viewable = projectsWith(session, "viewer");
  const workable = [...projectsWith(session, "tasker"), ...projectsWith(session, "reviewer")];
  const scorable = [...projectsWith(session, "runner"), ...projectsWith(session, "reviewer")];
  const fallback = viewable.includes(defaultProject) ? defaultProject : (viewable[0] ?? workable[0]);
  const project = asked ?? fallback ?? session.projects[0]?.name ?? defaultProject;
  return {
    session,
    project,
    projectID: session.projects.find(({ name }) => name === project)?.id ?? project,
    admin: session.admin,
    canEdit: projectsWith(session, "owner").includes(project),
    canView: viewable.includes(project),
    canScore: viewable.includes(project) && scorable.includes(project),
    canWork: workable.includes(project),
  };
}

export const AccessContext = createContext<Access | null>(null);

/** Returns the current project, and what the person may do there. It throws outside the shell. */
export function useAccess(): Access {
  const access = use(AccessContext);
  if (!access) {
    throw new Error("useAccess is for pages inside the shell");
  }
  return access;
}

/** Returns the current project's name. Pages are mounted afresh for another project. */
export function useProject(): string {
  return useAccess().project;
}
