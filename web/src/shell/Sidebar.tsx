import { Link } from "@tanstack/react-router";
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
  const allowed = sections.filter((section) => section.allows(access));
  return (
    <aside className={styles.sidebar}>
      <ProjectSwitcher />
      <nav aria-label="Main">
        {allowed.map(({ to, label, icon: Icon, of }) => (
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
