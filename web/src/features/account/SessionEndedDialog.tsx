import { useState } from "react";
import { api } from "@/api/client";
import { allQueries, useChange } from "@/api/useChange";
import { FormDialog } from "@/components/FormDialog";
import { PasswordField } from "@/components/PasswordField";

/** Lets the same person sign in again without leaving the page, which it hides from anyone else. */
export function SessionEndedDialog({ email, onGiveUp }: { email: string; onGiveUp: () => void }) {
  const [password, setPassword] = useState("");
  const entry = useChange(allQueries, () => api.POST("/api/v1/session", { body: { email, password } }));
  return (
    <FormDialog
      opaque
      unsaved
      size="sm"
      title="Your session has ended"
      description={`Sign in again as ${email} to go on with what you were typing.`}
      submitLabel="Sign in"
      status={entry}
      onSubmit={entry.mutate}
      onClose={onGiveUp}
    >
      <PasswordField value={password} onValue={setPassword} />
    </FormDialog>
  );
}
