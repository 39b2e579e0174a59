import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { Schemas } from "@/api/client";
import { Notice } from "@/components/Notice";
import { ConnectOwnButton } from "@/domain/connections/ConnectOwnButton";
import { connectionsQuery, credentials } from "@/domain/connections/connection";
import { usePersonName } from "@/domain/connections/usePersonName";
import { useAccess } from "@/session/access";
import type { Call } from "./transcript";
import { reloadRuns } from "./useRun";

/** The server wakes a run just after it has stored the login, so a first look can come too early. */
const wakeMS = 1000;

type Props = { call: Call; className?: string };
type OwnerProps = Props & { owner: Schemas["RunLoginOwner"] };

/** Says who has to connect before a needs_login call goes on. If that is the person who looks, they can do it here. */
export function LoginWait({ call, className }: Props) {
  const { session } = useAccess();
  const owner = call.login_of;
  if (!owner) {
    return (
      <Notice tone="warning" title="An admin has to sign in" className={className}>
        The run goes on by itself once {call.endpoint} is connected in <Link to="/servers">MCP Servers</Link>.
      </Notice>
    );
  }
  const Wait = owner.member_id && owner.member_id === session.person?.id ? OwnWait : OthersWait;
  // A later attempt may have had its login refused, so the connection is read again.
  return <Wait key={call.attempts} call={call} owner={owner} className={className} />;
}

function OwnWait({ call, owner, className }: OwnerProps) {
  const client = useQueryClient();
  const { data } = useQuery({ ...connectionsQuery, staleTime: 0 });
  const connection = data?.find(({ endpoint_id, unusable }) => endpoint_id === owner.endpoint_id && !unusable);
  function showProgress() {
    reloadRuns();
    void client.invalidateQueries();
  }
  function onConnected() {
    showProgress();
    setTimeout(showProgress, wakeMS);
  }
  return (
    <Notice
      tone="warning"
      title={`Waits for your own account at ${call.endpoint}`}
      className={className}
      action={connection && <ConnectOwnButton connection={connection} onConnected={onConnected} />}
    >
      {connection?.status === "refused" && `Your ${credentials[connection.type].noun} was refused. `}
      {data && !connection
        ? "You cannot connect it now: it is switched off, or your role no longer lets you use it."
        : "The run goes on by itself once you have connected."}
    </Notice>
  );
}

function OthersWait({ call, owner, className }: OwnerProps) {
  const name = usePersonName(owner) ?? "another person";
  const where = owner.on_behalf_of ? "by a link from their application" : "under Connections";
  return (
    <Notice tone="warning" title={`Waits for ${name}`} className={className}>
      The run goes on by itself once they have connected their own account to {call.endpoint}, {where}. Nobody else can
      do that for them.
    </Notice>
  );
}
