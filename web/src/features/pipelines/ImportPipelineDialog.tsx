import { useMutation } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Textarea } from "@/components/Textarea";
import { useProject } from "@/shell/access";
import { useBuilding } from "./context";
import { describeFault } from "./faults";
import { checkPipeline } from "./queries";

/** `name` replaces the one that the document states. */
export function ImportPipelineDialog({ name, onClose }: { name?: string; onClose: () => void }) {
  const project = useProject();
  const { edit, open } = useBuilding();
  const [text, setText] = useState("");
  const adopt = useMutation({
    async mutationFn() {
      const written = (await import("./yaml")).pipelineFromYAML(text);
      // Only the server's copy may become a draft, as that holds no credential.
      const { document, faults } = await checkPipeline(project, { ...written, name: name ?? written.name });
      if (!document) {
        throw new Error(faults.map((fault) => describeFault(written, fault)).join(". "));
      }
      edit(() => document);
      open({});
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      size="lg"
      title="Import YAML"
      description="It takes the place of the draft, for you to look over and publish."
      submitLabel="Import"
      status={adopt}
      onSubmit={adopt.mutate}
      onClose={onClose}
    >
      <Field label="Pipeline document" hideLabel error={adopt.error?.message}>
        <Textarea mono rows={14} placeholder="Paste a pipeline, in YAML or JSON" value={text} onValue={setText} />
      </Field>
      <FileButton onText={setText} />
    </FormDialog>
  );
}

function FileButton({ onText }: { onText: (text: string) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div>
      <Button icon={FileUp} onClick={() => picker.current?.click()}>
        Choose a file
      </Button>
      <input ref={picker} hidden type="file" onChange={({ target }) => target.files?.[0]?.text().then(onText)} />
    </div>
  );
}
