import { useQuery } from "@tanstack/react-query";
import { Outlet, useRouter, useSearch } from "@tanstack/react-router";
import { useEffect, useMemo } from "react";
import { sessionQuery } from "@/api/queries";
import { Loaded } from "@/components/States";
import { AccessContext, accessOf, type Session } from "./access";
import { NoAccess } from "./NoAccess";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";
import { useSection } from "./sections";

export function Shell() {
  const session = useQuery(sessionQuery);
  return <Loaded query={session}>{(session) => (session ? <Frame session={session} /> : <ToSignIn />)}</Loaded>;
}

function ToSignIn() {
  const router = useRouter();
  useEffect(() => {
    const { href, pathname } = router.latestLocation;
    if (pathname !== "/sign-in") {
      void router.navigate({ to: "/sign-in", search: { next: href === "/" ? undefined : href }, replace: true });
    }
  }, [router]);
  return null;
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
