import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import { endpointsQuery } from "@/api/queries";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input, SecretInput } from "@/components/Input";
import { toast } from "@/components/Toast";
import { type Bind, useFields } from "@/components/useFields";
import { credentials, type Destination, describeDestination } from "./connection";

export const blankKey = { username: "", secret: "" };

export function KeyFields({ destination, bind }: { destination: Destination; bind: Bind<typeof blankKey> }) {
  const { type, takes_username } = destination;
  return (
    <>
      {takes_username && (
        <Field label="Username" name="username">
          <Input autoFocus {...bind("username")} />
        </Field>
      )}
      <Field label={credentials[type].label} name="secret" hint="The first call shows whether the service takes it.">
        <SecretInput autoFocus={!takes_username} {...bind("secret")} />
      </Field>
    </>
  );
}

type Props = {
  destination: Destination;
  replaces?: boolean;
  /** Follows what is said of where the key goes. */
  note?: string;
  onSaved?: () => void;
  onClose: () => void;
};

/** Takes the person's own key for an endpoint. */
export function KeyDialog({ destination, replaces, note = "", onSaved, onClose }: Props) {
  const { endpoint, endpoint_id: ref, type } = destination;
  const { noun } = credentials[type];
  const client = useQueryClient();
  const [key, bind] = useFields(blankKey);
  const save = useMutation({
    mutationFn: () => api.PUT("/api/v1/connections/{ref}", { params: { path: { ref } }, body: key }),
    gcTime: 0,
    // An admin's key is stored even if the tools cannot be listed with it, which is an error.
    async onSettled(_, error) {
      await client.invalidateQueries({ queryKey: endpointsQuery.queryKey });
      if (!error) {
        toast(`Saved your ${noun} for ${endpoint}.`);
        onClose();
        onSaved?.();
      }
    },
  });
  return (
    <FormDialog
      size="sm"
      title={replaces ? `Replace your ${noun} for ${endpoint}` : `Connect ${endpoint}`}
      description={`${describeDestination(destination)} ${note}`}
      submitLabel={replaces ? "Replace" : "Connect"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <KeyFields destination={destination} bind={bind} />
    </FormDialog>
  );
}
