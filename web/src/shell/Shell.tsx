import { useQuery } from "@tanstack/react-query";
import { Outlet, useLocation, useSearch } from "@tanstack/react-router";
import { useMemo } from "react";
import { sessionQuery } from "@/api/queries";
import { Loaded } from "@/components/States";
import { AccessContext, accessOf, type Session } from "./access";
import { NoAccess } from "./NoAccess";
import { Redirect } from "./Redirect";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";
import { useSection } from "./sections";

export function Shell() {
  const session = useQuery(sessionQuery);
  return <Loaded query={session}>{(session) => (session ? <Frame session={session} /> : <ToSignIn />)}</Loaded>;
}

function ToSignIn() {
  const { href } = useLocation();
  return <Redirect to="/sign-in" search={{ next: href === "/" ? undefined : href }} />;
}

function Frame({ session }: { session: Session }) {
  const asked = useSearch({ from: "/shell", select: (search) => search.project });
  const access = useMemo(() => accessOf(session, asked), [session, asked]);
  const allowed = useSection()?.allows(access) ?? true;
  return (
    <AccessContext value={access}>
      <div className={styles.shell}>
        <Sidebar />
        <main key={access.project} className={styles.main}>
          {allowed ? <Outlet /> : <NoAccess />}
        </main>
      </div>
    </AccessContext>
  );
}
