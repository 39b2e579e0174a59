import type { ReactNode } from "react";
import { api } from "@/api/client";
import { sentence } from "@/api/problem";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { DisconnectButton } from "@/domain/connections/DisconnectButton";
import { useAccess } from "@/session/access";
import { ConnectButton } from "./EndpointActions";
import styles from "./EndpointPage.module.css";
import { approvals, at, authTypes, awaitsSignIn, type Endpoint, failures, kinds, usesSignIn } from "./endpoint";
import { LatestChange } from "./LatestChange";
import { AllUses } from "./Uses";

type Props = { endpoint: Endpoint };

export function EndpointSummary({ endpoint }: Props) {
  const { admin } = useAccess();
  const { auth, source, refreshed_at } = endpoint;
  return (
    <div className={styles.summary}>
      <dl className={styles.facts}>
        <Fact name={endpoint.command ? "Command" : "URL"}>
          <code>{endpoint.command || endpoint.url || "—"}</code>
        </Fact>
        <Fact name="Type">{kinds[endpoint.kind].label + (source === "config" ? ", from the config file" : "")}</Fact>
        <Fact name="Authentication">
          {authTypes[auth.type ?? "none"].label}
          {auth.per_person && ", each person's own"} <code className="muted">{auth.secret_preview}</code>
          {admin && usesSignIn(endpoint) && !auth.needs_login && (
            <DisconnectButton
              what={endpoint.name}
              consequence="Toolroom forgets the sign-in. Every call of its tools then waits until an admin connects it again."
              disconnect={() => api.DELETE("/api/v1/endpoints/{ref}/oauth", at(endpoint.id))}
            >
              <AllUses endpoint={endpoint} />
            </DisconnectButton>
          )}
        </Fact>
        <Fact name="Projects">{endpoint.projects?.join(", ") || "All"}</Fact>
        <Fact name="Approval">{approvals[endpoint.approval ?? "none"].label}</Fact>
        <Fact name="Refreshed">{refreshed_at ? <Time at={refreshed_at} /> : "Never"}</Fact>
        {endpoint.latest_change && (
          <Fact name="Changed">
            <LatestChange endpoint={endpoint} />
          </Fact>
        )}
      </dl>
      <FailureNotice endpoint={endpoint} />
    </div>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function FailureNotice({ endpoint }: Props) {
  const { admin } = useAccess();
  const { error, failed_in, failed_at, auth } = endpoint;
  if (awaitsSignIn(endpoint) && auth.per_person) {
    return (
      <Notice
        tone="warning"
        title="An admin has to connect their own account"
        action={admin && <ConnectButton endpoint={endpoint} />}
      >
        <p>Its tools are then listed for everyone, and prompts can bind them. Use an account that sees them all.</p>
        {error && <p>{sentence(error)}</p>}
      </Notice>
    );
  }
  if (awaitsSignIn(endpoint)) {
    const reason = failed_in === "sign_in" ? error : auth.login_error;
    return (
      <Notice tone="warning" title="An admin has to sign in" action={admin && <ConnectButton endpoint={endpoint} />}>
        {sentence(reason ?? "Its tools cannot be listed or called until then.")}
      </Notice>
    );
  }
  if (auth.login_error) {
    return (
      <Notice tone="danger" title="Its tools are unavailable">
        {sentence(auth.login_error)}
      </Notice>
    );
  }
  return (
    error && (
      <Notice
        tone="danger"
        title={failures[failed_in ?? "discovery"].title}
        action={failed_at && <Time at={failed_at} />}
      >
        {sentence(error)}
      </Notice>
    )
  );
}
