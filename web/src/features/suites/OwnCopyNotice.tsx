import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import { useChange } from "@/api/useChange";
import { DialogButton } from "@/components/DialogButton";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { promptsQuery } from "@/domain/prompts/queries";
import { type Suite, type SuiteVersion, saveOutline, suiteQuery } from "@/domain/suites/queries";
import { useAccess, useProject } from "@/session/access";

/** Says so if a suite's own prompt has the name of a saved one, which its checks could be taken to test. */
export function OwnCopyNotice({ saved }: { saved: SuiteVersion }) {
  const { project, canEdit } = useAccess();
  const { data: prompts } = useQuery(promptsQuery(project));
  const { prompt: own, model, variants = [] } = saved.document;
  const isUsed = variants.length === 0 || variants.some(({ prompt }) => !prompt);
  if (typeof own !== "object" || !isUsed) {
    return null;
  }
  const name = prompts?.find((prompt) => prompt.name === own.name)?.name;
  if (!name) {
    return null;
  }
  const following = { ...saved.document, prompt: name, model: model ?? own.model };
  const action = canEdit && (
    <DialogButton label="Test the saved prompt" icon={Link2}>
      {(close) => <FollowDialog following={following} base={saved} onClose={close} />}
    </DialogButton>
  );
  return (
    <Notice
      tone="warning"
      title={
        variants.some(({ prompt }) => prompt)
          ? `The suite's prompt is not the saved prompt ${name}`
          : `This suite does not test the saved prompt ${name}`
      }
      action={action}
    >
      It runs a copy of its own, whatever is saved under that name.
    </Notice>
  );
}

type FollowProps = { following: Suite; base: SuiteVersion; onClose: () => void };

function FollowDialog({ following, base, onClose }: FollowProps) {
  const project = useProject();
  const client = useQueryClient();
  const save = useChange(
    ["suites"],
    () => saveOutline(project, following, base),
    (stored) => {
      onClose();
      client.setQueryData(suiteQuery(project, stored.name).queryKey, stored);
    },
  );
  return (
    <FormDialog
      size="sm"
      title={`Test the saved prompt ${following.prompt}?`}
      description={`The suite will run its latest version, on ${following.model}. Its own copy is removed; export the suite first to keep that.`}
      submitLabel="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    />
  );
}
