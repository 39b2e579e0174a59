import { Link } from "@tanstack/react-router";
import { Fragment } from "react";
import { count } from "@/components/format";
import { useWaitingCalls } from "@/domain/runs/inbox";

/** Leads to the inboxes of the other projects in which calls wait. */
export function WaitingElsewhere() {
  const { elsewhere } = useWaitingCalls();
  return (
    elsewhere.length > 0 && (
      <p className="muted truncate">
        Also waiting:{" "}
        {elsewhere.map(({ project, calls }, i) => (
          <Fragment key={project}>
            {i > 0 && ", "}
            <Link to="/inbox" search={{ project }}>
              {count(calls, "call")} in {project}
            </Link>
          </Fragment>
        ))}
      </p>
    )
  );
}
