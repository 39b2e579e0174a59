import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";

type Props = { session: string; className?: string; children?: ReactNode };

/** Leads to the runs that share a session. Its text is the session's name, unless it has children. */
export function SessionLink({ session, className, children = session }: Props) {
  return (
    <Link to="/runs/sessions/$name" params={{ name: session }} title={session} className={className}>
      {children}
    </Link>
  );
}
