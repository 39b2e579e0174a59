import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, body, type Schemas } from "@/api/client";
import { isBusy } from "@/api/problem";
import { buttonClass } from "@/components/Button";
import { Field } from "@/components/Field";
import { Input } from "@/components/Input";
import { PasswordField } from "@/components/PasswordField";
import { ErrorState, Loading } from "@/components/States";
import { useFields } from "@/components/useFields";
import { describeGrants } from "@/session/grants";
import { AuthForm, AuthLayout } from "./AuthLayout";
import { useLinkToken } from "./useLinkToken";

export function InvitationPage() {
  const token = useLinkToken();
  const { data, error, refetch } = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => body(api.POST("/api/v1/invitations/preview", { body: { token } })),
  });
  if (data) {
    return <Acceptance token={token} invitation={data} />;
  }
  if (!error) {
    return <Loading />;
  }
  if (isBusy(error)) {
    return <ErrorState error={error} onRetry={() => refetch()} />;
  }
  return (
    <AuthLayout title="This link does not work" description={error.message}>
      <Link to="/sign-in" className={buttonClass()}>
        Go to sign-in
      </Link>
    </AuthLayout>
  );
}

function Acceptance({ token, invitation }: { token: string; invitation: Schemas["InvitationPreview"] }) {
  const [account, bind] = useFields({ name: "", password: "" });
  const accept = () => body(api.POST("/api/v1/invitations/accept", { body: { token, ...account } }));
  return (
    <AuthLayout
      title="You are invited to Toolroom"
      description={`Your role: ${describeGrants(invitation.roles)}.`}
      footer={invitation.has_account && "This email has an account already. Give its password to accept."}
    >
      <AuthForm submitLabel="Accept invitation" enter={accept}>
        <Field label="Email">
          <Input type="email" autoComplete="username" readOnly value={invitation.email} />
        </Field>
        {!invitation.has_account && (
          <Field label="Name" name="name">
            <Input autoComplete="name" autoFocus {...bind("name")} />
          </Field>
        )}
        <PasswordField isNew={!invitation.has_account} {...bind("password")} />
      </AuthForm>
    </AuthLayout>
  );
}
