import { Link } from "@tanstack/react-router";
import { Badge } from "@/components/Badge";
import { Time } from "@/components/Time";
import { describeChange } from "@/domain/changes/format";
import type { Endpoint } from "./endpoint";
import styles from "./Servers.module.css";

/** Leads to the report of an endpoint's held or newest change, if it has had one. */
export function LatestChange({ endpoint: { id, latest_change: change } }: { endpoint: Endpoint }) {
  return (
    change && (
      <Link
        to="/servers/$ref"
        params={{ ref: id }}
        search={{ tab: "changes" }}
        title={describeChange(change)}
        className={styles.change}
      >
        {change.status === "held" ? <Badge tone="warning">Change held</Badge> : <Time at={change.created_at} />}
      </Link>
    )
  );
}
