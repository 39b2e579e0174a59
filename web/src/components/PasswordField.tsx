import { Field } from "./Field";
import { Input } from "./Input";

type Props = { label?: string; name?: string; isNew?: boolean; value: string; onValue: (value: string) => void };

/**
 * A labelled password input. `isNew` states the rule for passwords, and keeps the browser from filling in an old one.
 */
export function PasswordField({ label = "Password", name = "password", isNew, ...control }: Props) {
  return (
    <Field label={label} name={name} hint={isNew && "At least 8 characters."}>
      <Input type="password" autoComplete={isNew ? "new-password" : "current-password"} {...control} />
    </Field>
  );
}
