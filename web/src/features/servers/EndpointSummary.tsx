import type { ReactNode } from "react";
import { api } from "@/api/client";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { toastError } from "@/components/Toast";
import { useAccess } from "@/shell/access";
import { ConnectButton } from "./EndpointActions";
import styles from "./EndpointPage.module.css";
import { approvals, at, authTypes, awaitsSignIn, type Endpoint, endpointsKey, kinds, usesSignIn } from "./endpoint";
import { LatestChange } from "./LatestChange";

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
          {authTypes[auth.type ?? "none"].label} <code className="muted">{auth.secret_preview}</code>
          {admin && usesSignIn(endpoint) && !auth.needs_login && <DisconnectButton endpoint={endpoint} />}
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
      <Trouble endpoint={endpoint} />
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

function Trouble({ endpoint }: Props) {
  const { admin } = useAccess();
  if (awaitsSignIn(endpoint)) {
    return (
      <Notice tone="warning" title="An admin has to sign in" action={admin && <ConnectButton endpoint={endpoint} />}>
        {sentence(endpoint.auth.login_error ?? "Its tools cannot be listed or called until then.")}
      </Notice>
    );
  }
  const reason = endpoint.error || endpoint.auth.login_error;
  return (
    reason && (
      <Notice tone="danger" title="Its tools are unavailable">
        {sentence(reason)}
      </Notice>
    )
  );
}

function DisconnectButton({ endpoint }: Props) {
  const disconnect = useChange(endpointsKey, () => api.DELETE("/api/v1/endpoints/{ref}/oauth", at(endpoint.id)));
  return (
    <Button size="sm" busy={disconnect.isPending} onClick={() => disconnect.mutate(undefined, { onError: toastError })}>
      Disconnect
    </Button>
  );
}
