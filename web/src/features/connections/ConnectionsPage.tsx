import { useQuery } from "@tanstack/react-query";
import { Plug } from "lucide-react";
import { api } from "@/api/client";
import { sentence } from "@/api/problem";
import { StatusBadge } from "@/components/Badge";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { ConnectOwnButton } from "@/domain/connections/ConnectOwnButton";
import { type Connection, connectionStatuses, connectionsQuery, credentials } from "@/domain/connections/connection";
import { DisconnectButton } from "@/domain/connections/DisconnectButton";
import styles from "./ConnectionsPage.module.css";

/** Where a person connects and disconnects their own accounts. */
export function ConnectionsPage() {
  // A service can refuse a login, and an admin can end one, at any time.
  const connections = useQuery({ ...connectionsQuery, staleTime: 0, refetchInterval: 5_000 });
  return (
    <>
      <PageHeader title="Connections" />
      <PageBody>
        <Section
          title="Your accounts"
          description="These services take each person's own login or key. Only runs that act for you use yours, including those of your API tokens. Whoever may read such a run sees its results."
        >
          <Loaded query={connections}>
            {(rows) =>
              rows.length > 0 ? (
                <ul className={styles.list}>
                  {rows.map((connection) => (
                    <Account key={connection.endpoint_id} connection={connection} />
                  ))}
                </ul>
              ) : (
                <Empty icon={Plug} title="Nothing to connect">
                  A service is listed here if it takes each person's own account, and you may start runs that use it.
                </Empty>
              )
            }
          </Loaded>
        </Section>
      </PageBody>
    </>
  );
}

function Account({ connection }: { connection: Connection }) {
  const { endpoint, endpoint_id: ref, origin, type, status, error, connected_at, unusable } = connection;
  const { noun } = credentials[type];
  return (
    <li aria-label={endpoint}>
      <div className={styles.about}>
        <div className={styles.line}>
          <h3>{endpoint}</h3>
          <StatusBadge {...connectionStatuses[status]} />
          {status === "connected" && connected_at && <Time at={connected_at} />}
        </div>
        <p>
          {origin ? `Your ${noun} is sent only to ${origin}` : "It has no address yet. An admin has to give it one."}
        </p>
        {unusable && <p>You cannot use it now: it is switched off, or your role no longer lets you.</p>}
        {status === "refused" && !unusable && (
          <p>{sentence(error ?? "it no longer works")}. Your calls wait until you connect again.</p>
        )}
      </div>
      <div className={styles.line}>
        {origin && !unusable && <ConnectOwnButton connection={connection} />}
        {status !== "not_connected" && (
          <DisconnectButton
            what={endpoint}
            consequence={`Toolroom forgets your ${noun}${unusable ? "" : ", and your calls wait until you connect again"}. To revoke it as well, do that at the service.`}
            disconnect={() => api.DELETE("/api/v1/connections/{ref}", { params: { path: { ref } } })}
          />
        )}
      </div>
    </li>
  );
}
