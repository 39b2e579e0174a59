import { useState } from "react";
import { api, body } from "@/api/client";
import { ownValue } from "@/api/json";
import { Problem } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { useProject } from "@/session/access";
import { tokenVariables } from "./variables";

export type MadeToken = { name: string; token: string };

type Props = {
  /** The one reference that the token reaches, such as `shop@latest`. */
  toolset: string;
  /** Those that the version reads. */
  variables: string[];
  suggestedName: string;
  onMade: (token: MadeToken) => void;
  onClose: () => void;
};

/** Makes a runner's token that reaches one toolset and nothing else. */
export function TokenDialog({ toolset, variables, suggestedName, onMade, onClose }: Props) {
  const project = useProject();
  const [name, setName] = useState(suggestedName);
  const [values, setValues] = useState<Record<string, string>>({});
  const typed = (variable: string) => ownValue(values, variable) ?? "";

  async function send() {
    const empty = variables.find((variable) => typed(variable) === "");
    if (empty !== undefined) {
      throw Problem.invalid(`variables.${empty}`, "is required");
    }
    const params = {
      name: name.trim(),
      roles: [{ role: "runner" as const, project }],
      toolsets: [toolset],
      variables: variables.length > 0 ? tokenVariables(variables.map((each) => [each, typed(each)])) : undefined,
    };
    return body(api.POST("/api/v1/tokens", { body: params }));
  }
  const create = useChange(["tokens"], send, ({ name, token = "" }) => {
    onMade({ name, token });
    onClose();
  });

  return (
    <FormDialog
      size="sm"
      title="Create a token"
      description={`It can call the tools of ${toolset}, and do nothing else.`}
      submitLabel="Create token"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name" hint="The client's calls are recorded under this name.">
        <Input value={name} onValue={setName} />
      </Field>
      {variables.map((variable) => (
        <Field
          key={variable}
          label={variable}
          name={`variables.${variable}`}
          hint="It fills a fixed argument, and the client cannot change it."
        >
          <Input value={typed(variable)} onValue={(value) => setValues({ ...values, [variable]: value })} />
        </Field>
      ))}
    </FormDialog>
  );
}
