import { useNavigate } from "@tanstack/react-router";
import { ChevronsUpDown, FolderCog } from "lucide-react";
import { count } from "@/components/format";
import logo from "@/components/logo.svg";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/Menu";
import { useWaitingCalls } from "@/domain/runs/inbox";
import { accessOf, type Session, useAccess } from "@/session/access";
import { storageKey } from "@/session/storage";
import { InboxCount } from "./InboxCount";
import styles from "./Sidebar.module.css";
import { useSection } from "./sections";

const lastProjectKey = (session: Session) => storageKey(session, "choice", "project");

/** Returns the name of the project that the person last chose. Its id is what is kept, as that outlasts a rename. */
export function lastProject(session: Session): string | undefined {
  return session.projects.find(({ id }) => id === localStorage.getItem(lastProjectKey(session)))?.name;
}

export function ProjectSwitcher() {
  const { session, project, admin } = useAccess();
  const section = useSection();
  const navigate = useNavigate();
  const { callsIn, elsewhere } = useWaitingCalls();
  const callsElsewhere = elsewhere.reduce((sum, { calls }) => sum + calls, 0);
  const notice = callsElsewhere > 0 ? `${count(callsElsewhere, "call")} waiting in other projects` : undefined;

  function choose(project: string) {
    localStorage.setItem(lastProjectKey(session), accessOf(session, project).projectID);
    // The other project has not this prompt or run, so its list stands in.
    void navigate({ to: section?.of === "project" ? section.to : ".", search: { project } });
  }

  const trigger = (
    <button
      type="button"
      className={styles.trigger}
      aria-label={`Project: ${project}${notice ? `, ${notice}` : ""}`}
      title={notice}
    >
      <img src={logo} alt="" width={22} height={22} />
      <strong className="truncate">{project}</strong> <InboxCount calls={callsElsewhere} />
      <ChevronsUpDown aria-hidden />
    </button>
  );
  const options = session.projects.map(({ name }) => ({
    value: name,
    label: name,
    detail: <InboxCount calls={callsIn(name)} />,
  }));
  return (
    <Menu trigger={trigger} align="start">
      <MenuChoice label="Projects" value={project} options={options} onValue={choose} />
      {admin && (
        <>
          <MenuSeparator />
          <MenuItem icon={FolderCog} onSelect={() => navigate({ to: "/settings/projects" })}>
            Manage projects
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
