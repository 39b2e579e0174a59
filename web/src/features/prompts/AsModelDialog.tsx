import { useState } from "react";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody } from "@/components/Dialog";
import { Field, FieldRow } from "@/components/Field";
import { Segmented } from "@/components/Segmented";
import { optionsOf, Select } from "@/components/Select";
import type { PromptVersion } from "@/domain/prompts/document";
import { useProject } from "@/session/access";
import { apis, inCurl, inJavaScript, inPython } from "./asModel";

const clients = {
  python: { label: "Python", write: inPython },
  javascript: { label: "JavaScript", write: inJavaScript },
  curl: { label: "curl", write: inCurl },
};

type Props = { saved: PromptVersion; variables: Record<string, string>; onClose: () => void };

/** Shows how a client of OpenAI or Anthropic calls a saved prompt. */
export function AsModelDialog({ saved, variables, onClose }: Props) {
  const project = useProject();
  const [api, setApi] = useState<keyof typeof apis>("chat");
  const [client, setClient] = useState<keyof typeof clients>("python");
  const [model, setModel] = useState(`${saved.name}@${saved.version}`);
  const models = [
    { value: `${saved.name}@${saved.version}`, label: `Version ${saved.version}` },
    ...Object.keys(saved.labels).map((label) => ({ value: `${saved.name}@${label}`, label: `The label ${label}` })),
    { value: saved.name, label: "Always the latest" },
  ];
  const values = Object.fromEntries(saved.variables.map((name) => [name, variables[name] ?? ""]));
  return (
    <Dialog
      size="lg"
      title="Call as a model"
      description="Any OpenAI or Anthropic client can call the saved prompt. Its tools run here, and the client's messages follow its own."
      onClose={onClose}
    >
      <DialogBody>
        <FieldRow>
          <Field label="API">
            <Select value={api} options={optionsOf(apis)} onValue={setApi} />
          </Field>
          <Field label="Client">
            <Segmented label="Client" value={client} options={optionsOf(clients)} onValue={setClient} />
          </Field>
          <Field label="Version">
            <Select value={model} options={models} onValue={setModel} />
          </Field>
        </FieldRow>
        <CodeBlock
          unfolded
          language={client === "python" ? "python" : "text"}
          code={clients[client].write(apis[api], { origin: location.origin, project, model, variables: values })}
        />
        <p className="muted">Set TOOLROOM_TOKEN to an API token from Settings. The role runner is enough.</p>
      </DialogBody>
    </Dialog>
  );
}
