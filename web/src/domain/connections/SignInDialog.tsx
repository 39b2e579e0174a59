import { ExternalLink } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { Button } from "@/components/Button";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { Notice } from "@/components/Notice";
import { Spinner } from "@/components/Spinner";
import styles from "./Connections.module.css";

type Props = {
  /** The endpoint's. */
  name: string;
  /** Says who will use the login. */
  consequence: string;
  failure?: string | false;
  busy: boolean;
  connected: boolean;
  onOpen: () => void;
  /** Is called once, when `connected` has become true. */
  onConnected: () => void;
  onClose: () => void;
};

/** Stands behind the popup of an OAuth sign-in. */
export function SignInDialog({ name, consequence, failure, busy, connected, onOpen, onConnected, onClose }: Props) {
  const finish = useEffectEvent(onConnected);
  useEffect(() => {
    if (connected) {
      finish();
    }
  }, [connected]);

  return (
    <Dialog
      size="sm"
      title={`Connect ${name}`}
      description={`Sign in, and allow access, in the window that opens. ${consequence}`}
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
