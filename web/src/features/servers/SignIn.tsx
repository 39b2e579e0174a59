import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useEffectEvent, useRef, useState } from "react";
import { api, body } from "@/api/client";
import { sentence } from "@/api/problem";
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
      : toast(`${verb} ${endpoint.name}, with ${count(endpoint.tool_count, "tool")}.${describeRedaction(endpoint)}`);
}

function describeRedaction({ redacted = [] }: Endpoint): string {
  return redacted.length > 0
    ? " A key in its URL is kept secret. If it is no key, see “Secret or plain” under Edit."
    : "";
}

/** Runs the OAuth sign-ins that its children begin with `useSignIn`, in a popup with a dialog behind it. */
export function SignInProvider({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const popup = useRef<Window>(null);
  const [blockedURL, setBlockedURL] = useState<string>();
  const signIn = useMutation({
    mutationFn: ({ id }: Endpoint) => body(api.POST("/api/v1/endpoints/{ref}/oauth/start", at(id))),
  });
  const endpoint = signIn.variables;

  function open(url: string) {
    closePopup(popup.current);
    popup.current = openPopup(url);
    setBlockedURL(popup.current ? undefined : url);
  }

  function start(endpoint: Endpoint) {
    signIn.mutate(endpoint, { onSuccess: ({ authorization_url }) => open(authorization_url) });
  }

  function close() {
    closePopup(popup.current);
    setBlockedURL(undefined);
    signIn.reset();
    void client.invalidateQueries({ queryKey: endpointsKey });
  }

  return (
    <Start value={start}>
      {children}
      {endpoint && (
        <SignInDialog
          endpoint={endpoint}
          startError={blockedURL ? "The browser blocked the window. Open it here." : signIn.error?.message}
          busy={signIn.isPending}
          // A browser allows a popup straight after a click, with no request between.
          onOpen={(latest) => (blockedURL ? open(blockedURL) : start(latest))}
          onClose={close}
        />
      )}
    </Start>
  );
}

type Props = {
  /** As it was when this attempt began. */
  endpoint: Endpoint;
  startError?: string;
  busy: boolean;
  onOpen: (latest: Endpoint) => void;
  onClose: () => void;
};

/** Watches the endpoint rather than the popup, which a service can cut off from its opener. */
function SignInDialog({ endpoint, startError, busy, onOpen, onClose }: Props) {
  const { data: latest = endpoint } = useQuery({
    queryKey: ["sign-in", endpoint.id],
    queryFn: () => getEndpoint(endpoint.id),
    gcTime: 0,
    refetchInterval: 700,
    refetchIntervalInBackground: true,
  });
  const signedIn = !latest.auth.needs_login;
  const connected = signedIn && latest.refreshed_at !== endpoint.refreshed_at;
  const failedSince = latest.failed_at !== endpoint.failed_at && latest.failed_in !== "call" && sentence(latest.error);
  const failure = startError ?? failedSince;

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
        <Button icon={ExternalLink} busy={busy} onClick={() => onOpen(latest)}>
          Open the window
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
