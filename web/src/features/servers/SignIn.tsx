import { useQuery, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useState } from "react";
import { api, body } from "@/api/client";
import { sentence } from "@/api/problem";
import { count } from "@/components/format";
import { toast } from "@/components/Toast";
import type { Destination } from "@/domain/connections/connection";
import { KeyDialog } from "@/domain/connections/KeyDialog";
import { SignInDialog } from "@/domain/connections/SignInDialog";
import { type SignInPopup, signInPollMS, useSignInPopup } from "@/domain/connections/useSignInPopup";
import { at, awaitsSignIn, type Endpoint, endpointsKey, getEndpoint, originOf } from "./endpoint";

const Start = createContext<(endpoint: Endpoint) => void>(() => undefined);

/** Returns a function that begins an admin's sign-in at an endpoint, or asks for their own key if it takes that. */
export function useSignIn() {
  return use(Start);
}

/** Returns what follows the saving of an endpoint: its sign-in, if it needs one. */
export function useAfterSave(verb: string) {
  const signIn = useSignIn();
  return (endpoint: Endpoint) =>
    awaitsSignIn(endpoint)
      ? signIn(endpoint)
      : toast(`${verb} ${endpoint.name}, with ${count(endpoint.tool_count, "tool")}.${describeRedaction(endpoint)}`);
}

function describeRedaction({ redacted = [] }: Endpoint): string {
  return redacted.length > 0
    ? " A key in its URL is kept secret. If it is no key, see “Secret or plain” under Edit."
    : "";
}

const listsTools = "Toolroom lists the tools for everyone with your account. Only your own runs act as it.";

/** Runs the sign-ins that its children begin with `useSignIn`. One by OAuth is in a popup, with a dialog behind it. */
export function SignInProvider({ children }: { children: ReactNode }) {
  const popup = useSignInPopup(({ id }: Endpoint) => body(api.POST("/api/v1/endpoints/{ref}/oauth/start", at(id))));
  const [keyFor, setKeyFor] = useState<Destination>();

  function start(endpoint: Endpoint) {
    const { type = "none", username } = endpoint.auth;
    if (type === "oauth" || type === "none") {
      return popup.start(endpoint);
    }
    const { id, name, url } = endpoint;
    const takes_username = type === "basic" && !username;
    setKeyFor({ endpoint_id: id, endpoint: name, origin: originOf(url) ?? "its address", type, takes_username });
  }

  return (
    <Start value={start}>
      {children}
      {popup.target && <EndpointSignIn endpoint={popup.target} popup={popup} />}
      {keyFor && <KeyDialog destination={keyFor} note={listsTools} onClose={() => setKeyFor(undefined)} />}
    </Start>
  );
}

/** Watches the endpoint rather than the popup, which a service can cut off from its opener. */
function EndpointSignIn({ endpoint, popup }: { endpoint: Endpoint; popup: SignInPopup<Endpoint> }) {
  const client = useQueryClient();
  const { data: latest = endpoint } = useQuery({
    queryKey: ["sign-in", endpoint.id],
    queryFn: () => getEndpoint(endpoint.id),
    gcTime: 0,
    refetchInterval: signInPollMS,
    refetchIntervalInBackground: true,
  });
  const failedSince = latest.failed_at !== endpoint.failed_at && latest.failed_in !== "call" && sentence(latest.error);

  function close() {
    popup.close();
    void client.invalidateQueries({ queryKey: endpointsKey });
  }

  function finish() {
    toast(`Connected ${latest.name}, with ${count(latest.tool_count, "tool")}.`);
    close();
  }

  const sharesAccount = "Every prompt that binds this endpoint then acts as that account.";
  return (
    <SignInDialog
      name={endpoint.name}
      consequence={endpoint.auth.per_person ? listsTools : sharesAccount}
      failure={popup.failure ?? failedSince}
      busy={popup.busy}
      connected={!latest.auth.needs_login && latest.refreshed_at !== endpoint.refreshed_at}
      onOpen={() => popup.reopen(latest)}
      onConnected={finish}
      onClose={close}
    />
  );
}
