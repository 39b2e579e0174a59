import { useQuery, useQueryClient } from "@tanstack/react-query";
import { KeyRound, LogIn } from "lucide-react";
import { api, body } from "@/api/client";
import { endpointsQuery } from "@/api/queries";
import { Button } from "@/components/Button";
import { DialogButton } from "@/components/DialogButton";
import { toast } from "@/components/Toast";
import { type Connection, connectionsQuery, credentials, describeDestination } from "./connection";
import { KeyDialog } from "./KeyDialog";
import { SignInDialog } from "./SignInDialog";
import { type SignInPopup, signInPollMS, useSignInPopup } from "./useSignInPopup";

type Props = { connection: Connection; onConnected?: () => void };

/** Connects the person's own account to an endpoint, by a sign-in or a key, or replaces the one that they have. */
export function ConnectOwnButton(props: Props) {
  return props.connection.type === "oauth" ? <SignInButton {...props} /> : <KeyButton {...props} />;
}

function KeyButton({ connection, onConnected }: Props) {
  const replaces = connection.status !== "not_connected";
  const label = replaces ? `Replace ${credentials[connection.type].noun}` : "Connect";
  return (
    <DialogButton size="sm" variant={variantFor(connection)} icon={KeyRound} label={label}>
      {(close) => <KeyDialog destination={connection} replaces={replaces} onSaved={onConnected} onClose={close} />}
    </DialogButton>
  );
}

function variantFor({ status }: Connection) {
  return status === "connected" ? "secondary" : "primary";
}

function SignInButton({ connection, onConnected }: Props) {
  const client = useQueryClient();
  const popup = useSignInPopup(({ endpoint_id: ref }: Connection) =>
    body(api.POST("/api/v1/connections/{ref}/oauth/start", { params: { path: { ref } } })),
  );
  function finish() {
    toast(`Connected your account to ${connection.endpoint}.`);
    popup.close();
    void client.invalidateQueries({ queryKey: endpointsQuery.queryKey });
    onConnected?.();
  }
  return (
    <>
      <Button size="sm" variant={variantFor(connection)} icon={LogIn} onClick={() => popup.start(connection)}>
        {connection.status === "not_connected" ? "Connect" : "Connect again"}
      </Button>
      {popup.target && <OwnSignIn before={popup.target} popup={popup} onConnected={finish} />}
    </>
  );
}

type SignInProps = { before: Connection; popup: SignInPopup<Connection>; onConnected: () => void };

/** Watches the connection rather than the popup, which a service can cut off from its opener. */
function OwnSignIn({ before, popup, onConnected }: SignInProps) {
  const { data } = useQuery({ ...connectionsQuery, refetchInterval: signInPollMS, refetchIntervalInBackground: true });
  const latest = data?.find(({ endpoint_id }) => endpoint_id === before.endpoint_id) ?? before;
  return (
    <SignInDialog
      name={before.endpoint}
      consequence={`Your runs then act as that account. ${describeDestination(before)}`}
      failure={popup.failure}
      busy={popup.busy}
      connected={latest.status === "connected" && latest.connected_at !== before.connected_at}
      onOpen={() => popup.reopen(latest)}
      onConnected={onConnected}
      onClose={popup.close}
    />
  );
}
