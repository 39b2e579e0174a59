import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import { Problem } from "@/api/problem";
import { DialogButton } from "@/components/DialogButton";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { useAccess, useProject } from "@/session/access";
import type { Runs } from "./filter";
import { getQueue } from "./queries";

/** Asks for a name, and opens its queue. Nothing is stored until a run has that score. */
export function NewScore({ runs }: { runs: Runs }) {
  return (
    useAccess().canScore && (
      <DialogButton label="New score" icon={Plus}>
        {(close) => <NameDialog runs={runs} onClose={close} />}
      </DialogButton>
    )
  );
}

function NameDialog({ runs: { prompt, batch }, onClose }: { runs: Runs; onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const start = useMutation({
    async mutationFn() {
      // The server refuses any other name that no score may have, but these would be lost from the request's path.
      if (/^\.*$/.test(name)) {
        throw Problem.invalid("name", name ? "must not be only dots" : "is required");
      }
      await getQueue(project, name, { limit: 1 });
      await navigate({ to: "/scores/$name/queue", params: { name }, search: { prompt, batch } });
      onClose();
    },
  });
  return (
    <FormDialog
      size="sm"
      title="New score"
      description="You will be shown the runs one by one, and say yes or no to each."
      submitLabel="Start"
      unsaved={false}
      status={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <Field label="Name" name="name" hint="What a yes means, such as helpful or solved.">
        <Input value={typed} onValue={setTyped} />
      </Field>
    </FormDialog>
  );
}
