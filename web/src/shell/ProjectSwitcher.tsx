import { useNavigate } from "@tanstack/react-router";
import { ChevronsUpDown, FolderCog } from "lucide-react";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/Menu";
import { useAccess } from "./access";
import logo from "./logo.svg";
import styles from "./Sidebar.module.css";
import { useSection } from "./sections";

const storageKey = "toolroom.project";

export function lastProject(): string | null {
  return localStorage.getItem(storageKey);
}

export function ProjectSwitcher() {
  const { session, project, admin } = useAccess();
  const section = useSection();
  const navigate = useNavigate();

  function choose(project: string) {
    localStorage.setItem(storageKey, project);
    // The other project has not this prompt or run, so its list stands in.
    void navigate({ to: section?.of === "project" ? section.to : ".", search: { project } });
  }

  const trigger = (
    <button type="button" className={styles.trigger} aria-label={`Project: ${project}`}>
      <img src={logo} alt="" width={22} height={22} />
      <strong className="truncate">{project}</strong>
      <ChevronsUpDown aria-hidden />
    </button>
  );
  const options = session.projects.map(({ name }) => ({ value: name, label: name }));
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
