import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useEffectEvent } from "react";
import { api, body } from "@/api/client";
import { Button } from "@/components/Button";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Spinner } from "@/components/Spinner";
import { toast } from "@/components/Toast";
import { at, awaitsSignIn, type Endpoint, endpointsKey, getEndpoint } from "./endpoint";
import { closePopup, openPopup } from "./popup";
import styles from "./Servers.module.css";

const Start = createContext<(endpoint: Endpoint) => void>(() => undefined);

/** Returns a function that begins an endpoint's OAuth sign-in. */
export function useSignIn() {
  return use(Start);
}

/** Returns what follows the saving of an endpoint: its sign-in, if it needs one. */
export function useAfterSave(verb: string) {
  const signIn = useSignIn();
  return (endpoint: Endpoint) =>
    awaitsSignIn(endpoint)
      ? signIn(endpoint)
      : toast(`${verb} ${endpoint.name}, with ${count(endpoint.tool_count, "tool")}.`);
}

export function SignInProvider({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const signIn = useMutation({
    mutationFn: async (endpoint: Endpoint) => {
      const { authorization_url: url } = await body(api.POST("/api/v1/endpoints/{ref}/oauth/start", at(endpoint.id)));
      return { url, popup: openPopup(url) };
    },
  });
  const { variables: endpoint, data: begun } = signIn;

  function close() {
    closePopup(begun?.popup);
    signIn.reset();
    void client.invalidateQueries({ queryKey: endpointsKey });
  }

  function openAgain(endpoint: Endpoint) {
    if (begun && !begun.popup) {
      begun.popup = openPopup(begun.url); // a browser allows it straight after a click
    } else {
      closePopup(begun?.popup);
      signIn.mutate(endpoint);
    }
  }

  return (
    <Start value={signIn.mutate}>
      {children}
      {endpoint && (
        <SignInDialog
          endpoint={endpoint}
          error={signIn.error}
          busy={signIn.isPending}
          onOpen={() => openAgain(endpoint)}
          onClose={close}
        />
      )}
    </Start>
  );
}

type Props = { endpoint: Endpoint; error: Error | null; busy: boolean; onOpen: () => void; onClose: () => void };

/** Watches the endpoint rather than the popup, which a service can cut off from its opener. */
function SignInDialog({ endpoint, error, busy, onOpen, onClose }: Props) {
  const { data: latest = endpoint } = useQuery({
    queryKey: ["sign-in", endpoint.id],
    queryFn: () => getEndpoint(endpoint.id),
    gcTime: 0,
    refetchInterval: 700,
    refetchIntervalInBackground: true,
  });
  const signedIn = !latest.auth.needs_login;
  const connected = signedIn && latest.refreshed_at !== endpoint.refreshed_at;
  const failure = error?.message ?? (signedIn && latest.error);

  const finish = useEffectEvent(() => {
    toast(`Connected ${latest.name}, with ${count(latest.tool_count, "tool")}.`);
    onClose();
  });
  useEffect(() => {
    if (connected) {
      finish();
    }
  }, [connected]);

  return (
    <Dialog
      size="sm"
      title={`Connect ${endpoint.name}`}
      description="Sign in, and allow access, in the window that opens. Every prompt that binds this endpoint then acts as that account."
      onClose={onClose}
    >
      <DialogBody>
        {failure ? (
          <Notice tone="danger">{failure}</Notice>
        ) : (
          <p role="status" className={styles.waiting}>
            <Spinner />
            Waiting for the sign-in…
          </p>
        )}
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>Cancel</Button>
        <Button icon={ExternalLink} busy={busy} onClick={onOpen}>
          Open the window
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
