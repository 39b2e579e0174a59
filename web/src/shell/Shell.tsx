import { Link, Outlet, useSearch } from "@tanstack/react-router";
import { AccessContext } from "./access";
import styles from "./Shell.module.css";

export function Shell() {
  const { project = "default" } = useSearch({ from: "/shell" });
  return (
    <AccessContext value={{ project, admin: true, canEdit: true }}>
      <div className={styles.shell}>
        <nav aria-label="Main">
          <Link to="/prompts">Prompts</Link> <Link to="/tools">Tools</Link> <Link to="/runs">Runs</Link>
        </nav>
        <main key={project} className={styles.main}>
          <Outlet />
        </main>
      </div>
    </AccessContext>
  );
}
