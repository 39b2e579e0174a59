import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useMemo, useState } from "react";
import { type Access, accessOf, type Session } from "./access";
import { storageKey } from "./storage";

/** Under this key is the id of the project that a person last saw by that name. Back and bookmarks lead to former names. */
const idKey = (session: Session, name: string) => storageKey(session, "choice", `project:${name}`);

/** Returns what the project that had a name is called now, if that is something else. */
function newNameOf(session: Session, name: string): string | undefined {
  const isCurrent = session.projects.some((project) => project.name === name);
  const id = localStorage.getItem(idKey(session, name));
  return isCurrent ? undefined : session.projects.find((project) => project.id === id)?.name;
}

/** Returns a person's access to the project that the URL names. If that is renamed, the URL follows. */
export function useCurrentAccess(session: Session): Access {
  const asked = useSearch({ from: "/shell", select: (search) => search.project });
  const navigate = useNavigate();
  const [implied] = useState(() => accessOf(session).project); // by a URL that names none
  const project = newNameOf(session, asked ?? implied) ?? asked;

  useEffect(() => {
    try {
      for (const { id, name } of session.projects) {
        localStorage.setItem(idKey(session, name), id);
      }
    } catch {
      // The storage is full. A former name then leads to the choice of projects.
    }
  }, [session]);

  useEffect(() => {
    if (project !== asked) {
      void navigate({ to: ".", search: (search) => ({ ...search, project }), replace: true });
    }
  }, [project, asked, navigate]);

  return useMemo(() => accessOf(session, project), [session, project]);
}
