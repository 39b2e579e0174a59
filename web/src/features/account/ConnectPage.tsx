import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { hasStatus, isBusy } from "@/api/problem";
import { sessionQuery } from "@/api/queries";
import { Button, buttonClass } from "@/components/Button";
import { Form, FormError } from "@/components/Form";
import { ErrorState, Loaded, Loading } from "@/components/States";
import { useFields } from "@/components/useFields";
import { credentials } from "@/domain/connections/connection";
import { blankKey, KeyFields } from "@/domain/connections/KeyDialog";
import type { Session } from "@/session/access";
import { AuthLayout } from "./AuthLayout";
import styles from "./AuthLayout.module.css";
import { SignInForm } from "./SignInPage";
import { useLinkToken } from "./useLinkToken";

type Preview = Schemas["EndpointLinkPreview"];
/** `person` is whoever is signed in. An application's user needs no sign-in. */
type Props = { link: string; person: Session["person"] };

/** The page behind a login_url. Opening it changes nothing. */
export function ConnectPage() {
  const link = useLinkToken();
  const session = useQuery({ ...sessionQuery, refetchInterval: false });
  return (
    <Loaded query={session}>
      {(session) => <Visit key={`${link} ${session?.person?.id}`} link={link} person={session?.person} />}
    </Loaded>
  );
}

function Visit({ link, person }: Props) {
  const { data, error, refetch } = useQuery({
    queryKey: ["login link", link, person?.id],
    queryFn: () => body(api.POST("/api/v1/login-links/preview", { body: { link } })),
    staleTime: Number.POSITIVE_INFINITY, // or the page would call its own link a used one
    gcTime: 0,
  });
  if (data) {
    return <Offer link={link} person={person} preview={data} />;
  }
  if (!error) {
    return <Loading />;
  }
  if (isBusy(error)) {
    return <ErrorState error={error} onRetry={() => refetch()} />;
  }
  return <Refusal link={link} person={person} error={error} />;
}

function Refusal({ link, person, error }: Props & { error: Error }) {
  if (hasStatus(error, 401)) {
    // The form is here, as the sign-in page would take the link in its query, which servers log.
    return (
      <AuthLayout title="Sign in to connect your account" description="This link is for a member of Toolroom.">
        <SignInForm next={`/connect#${link}`} />
      </AuthLayout>
    );
  }
  if (hasStatus(error, 403)) {
    return (
      <AuthLayout
        title="This link is for someone else"
        description={`You are signed in as ${person?.email}, and nothing has been connected. Pass the link to the person whose run waits. If that is you, under another account, sign out and open it again.`}
      >
        <ToConnections />
      </AuthLayout>
    );
  }
  return (
    <AuthLayout title="This link does not work" description={`${error.message}.`}>
      {person && <ToConnections />}
    </AuthLayout>
  );
}

function ToConnections() {
  return (
    <Link to="/connections" className={buttonClass()}>
      See your own connections
    </Link>
  );
}

function Offer({ link, person, preview }: Props & { preview: Preview }) {
  const { endpoint, origin, type, application, on_behalf_of } = preview;
  const [key, bind] = useFields(blankKey);
  const [connected, setConnected] = useState(false);
  const spend = useMutation({
    mutationFn: () => body(api.POST("/api/v1/login-links/use", { body: { link, ...key } })),
    gcTime: 0,
    onSuccess: ({ redirect_url }) => (redirect_url ? location.assign(redirect_url) : setConnected(true)),
  });
  if (connected) {
    return (
      <AuthLayout title="Connected" description={`Your calls of ${endpoint} now go on. You can close this window.`}>
        <ToConnections />
      </AuthLayout>
    );
  }
  if (spend.error && [401, 403, 404].some((status) => hasStatus(spend.error, status))) {
    return <Refusal link={link} person={person} error={spend.error} />;
  }
  const { noun } = credentials[type];
  const description = application
    ? `An application asks to use ${endpoint} as you. Go on only if it has sent you here, and you are the user below.`
    : `Runs that act for you will use ${endpoint} as you.`;
  const footer = `Toolroom stores your ${noun} encrypted, and never shows it.${application ? " You then go back to the application." : ""}`;
  const facts = application
    ? { Application: application, "Its user": on_behalf_of }
    : { "Signed in as": person?.email };
  return (
    <AuthLayout title={`Connect your account to ${endpoint}`} description={description} footer={footer}>
      <Form className={styles.card} error={spend.error} onSubmit={spend.mutate}>
        <dl className={styles.facts}>
          {Object.entries({ ...facts, [`Your ${noun} is sent only to`]: origin }).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {type !== "oauth" && <KeyFields destination={preview} bind={bind} />}
        <FormError />
        <Button type="submit" variant="primary" busy={spend.isPending}>
          {type === "oauth" ? "Continue to the service" : "Connect"}
        </Button>
      </Form>
    </AuthLayout>
  );
}
