import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { hasStatus, Problem } from "@/api/problem";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { Textarea } from "@/components/Textarea";
import { toast } from "@/components/Toast";
import { fromYAML, toYAML } from "@/domain/documents/yaml";
import { type Suite, type SuiteVersion, saveSuite, suiteQuery } from "@/domain/suites/queries";
import { useProject } from "@/session/access";
import { lineOf } from "./lineOf";

/** Edits a suite as YAML. A refusal selects the line at fault. */
export function EditDialog({ saved, onClose }: { saved: SuiteVersion; onClose: () => void }) {
  const project = useProject();
  const client = useQueryClient();
  const navigate = useNavigate();
  const editor = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(() => toYAML(saved.document));
  const [opened] = useState(saved);
  const [base, setBase] = useState(opened);
  const overwrites = base !== opened;

  /** Returns nothing if someone else has saved first. The next try then replaces their version. */
  async function store(suite: Suite): Promise<SuiteVersion | undefined> {
    const isCopy = suite.name !== saved.name;
    try {
      return await (isCopy ? saveSuite(project, suite, 0) : saveSuite(project, suite, base.version, base.id));
    } catch (error) {
      if (isCopy || !hasStatus(error, 409)) {
        throw located(error);
      }
      setBase(await client.fetchQuery({ ...suiteQuery(project, saved.name), staleTime: 0 }));
    }
  }

  function located(error: unknown): unknown {
    if (!(error instanceof Problem) || !error.field) {
      return error;
    }
    const { number, from, to } = lineOf(text, error.field);
    editor.current?.blur(); // a browser scrolls to the selection only as the focus arrives
    editor.current?.setSelectionRange(from, to);
    return new Error(`Line ${number}: ${error.message}`);
  }

  const save = useMutation({
    mutationFn: async () => store(fromYAML(text, "Suite") as Suite),
    onSuccess(stored) {
      if (stored) {
        client.setQueryData(suiteQuery(project, stored.name).queryKey, stored);
        toast(`Saved ${stored.name}`);
        onClose();
        navigate({ to: "/suites/$name", params: { name: stored.name } });
      }
    },
  });
  return (
    <FormDialog
      size="xl"
      title={`Edit ${saved.name}`}
      description="Comments are not kept. With another name, it is saved as a copy."
      submitLabel={overwrites ? "Overwrite theirs" : "Save"}
      danger={overwrites}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {overwrites && (
        <Notice tone="warning" title="Someone else has changed this suite meanwhile">
          Yours is not saved. Cancel to see theirs, or save yours as the next version. Theirs stays under Versions.
        </Notice>
      )}
      <Field label="Suite document" hideLabel error={save.error?.message}>
        <Textarea ref={editor} mono rows={18} value={text} onValue={setText} />
      </Field>
    </FormDialog>
  );
}
