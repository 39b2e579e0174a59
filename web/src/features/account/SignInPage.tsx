import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { api, body } from "@/api/client";
import { Field } from "@/components/Field";
import { Input } from "@/components/Input";
import { PasswordField } from "@/components/PasswordField";
import { Loaded } from "@/components/States";
import { useFields } from "@/components/useFields";
import { AuthForm, AuthLayout } from "./AuthLayout";
import { setupQuery } from "./queries";

export function SignInPage() {
  const setup = useQuery(setupQuery);
  return <Loaded query={setup}>{({ needed }) => (needed ? <AwaitingSetup /> : <SignIn />)}</Loaded>;
}

function AwaitingSetup() {
  return (
    <AuthLayout
      title="Toolroom has no account yet"
      description="To make the first one, open the set-up link that the server printed when it started."
    />
  );
}

function SignIn() {
  const { next } = useSearch({ from: "/sign-in" });
  const footer = (
    <>
      Forgot your password? Whoever runs the server can reset it with <code>toolroom reset-password</code>.
    </>
  );
  return (
    <AuthLayout title="Sign in to Toolroom" footer={footer}>
      <SignInForm next={next} />
    </AuthLayout>
  );
}

export function SignInForm({ next }: { next?: string }) {
  const [credentials, bind] = useFields({ email: "", password: "" });
  return (
    <AuthForm submitLabel="Sign in" next={next} enter={() => body(api.POST("/api/v1/session", { body: credentials }))}>
      <Field label="Email" name="email">
        <Input type="email" autoComplete="username" autoFocus {...bind("email")} />
      </Field>
      <PasswordField {...bind("password")} />
    </AuthForm>
  );
}
