import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { connectionsQuery } from "@/domain/connections/connection";
import { useWaitingCalls } from "@/domain/runs/inbox";
import { useAccess } from "@/session/access";
import { InboxCount } from "./InboxCount";
import { PersonMenu } from "./PersonMenu";
import { ProjectSwitcher } from "./ProjectSwitcher";
import styles from "./Sidebar.module.css";
import { sections } from "./sections";

export function Sidebar() {
  const access = useAccess();
  const { callsIn } = useWaitingCalls();
  const canConnect = Boolean(useQuery(connectionsQuery).data?.length);
  const listed = sections.filter(({ to, allows }) => allows(access) && (to !== "/connections" || canConnect));
  return (
    <aside className={styles.sidebar}>
      <ProjectSwitcher />
      <nav aria-label="Main">
        {listed.map(({ to, label, icon: Icon, of }) => (
          <Link key={to} to={to} className={styles.link} data-of={of}>
            <Icon aria-hidden />
            {label}
            {to === "/inbox" && <InboxCount calls={callsIn(access.project)} className={styles.count} />}
          </Link>
        ))}
      </nav>
      <PersonMenu />
    </aside>
  );
}
