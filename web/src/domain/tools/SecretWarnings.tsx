import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { DialogButton } from "@/components/DialogButton";
import { Notice } from "@/components/Notice";
import { secretsIn } from "@/domain/secrets/references";
import { SecretDialog, secretsQuery } from "@/domain/secrets/SecretDialog";
import { useAccess } from "@/session/access";
import styles from "./Tools.module.css";
import type { RequestForm } from "./toolForm";

function originOf(url: string): string | undefined {
  return /^https?:\/\/[^/]/i.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

/** Returns where a request's secrets go: its URL's origin, and that of another site in its Host header. */
function originsOf({ url, headers }: RequestForm): string[] {
  const origin = originOf(url);
  if (!origin) {
    return [];
  }
  const { protocol, hostname } = new URL(origin);
  const host = headers.find(({ name }) => name.trim().toLowerCase() === "host");
  const site = originOf(`${protocol}//${host?.value.trim() ?? ""}`);
  return site && new URL(site).hostname !== hostname ? [origin, site] : [origin];
}

/** Names each secret of a request that could not be sent to its host, with the way out. */
export function SecretWarnings({ request }: { request: RequestForm }) {
  const { project, canEdit } = useAccess();
  const names = secretsIn(request);
  const { data: secrets } = useQuery({ ...secretsQuery(project), enabled: names.length > 0 });
  const origins = originsOf(request);
  if (!secrets) {
    return null;
  }
  return names.map((name) => {
    const secret = secrets.find((secret) => secret.name === name);
    const origin = origins.find((origin) => !secret?.origins.includes(origin));
    if (!origin) {
      return null;
    }
    return (
      <Notice
        key={name}
        tone="warning"
        title={secret ? `The secret may not be sent to ${origin}` : "This project has no such secret"}
      >
        <p>
          <code>{name}</code>{" "}
          {secret
            ? `is only for ${secret.origins.join(", ")}. Type this host's key in its place, or allow the host, which takes the value again.`
            : "is missing. Type the key in its place, or add the secret."}
        </p>
        {canEdit && (
          <div className={styles.remedy}>
            <DialogButton size="sm" icon={KeyRound} label={secret ? "Allow this host" : "Add the secret"}>
              {(close) => <SecretDialog secret={secret} wanted={{ name, origin }} onClose={close} />}
            </DialogButton>
          </div>
        )}
      </Notice>
    );
  });
}
