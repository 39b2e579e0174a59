import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Columns2, Gauge, History } from "lucide-react";
import { useState } from "react";
import { hasStatus } from "@/api/problem";
import { Button, buttonClass } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { PageHeader } from "@/components/Page";
import { Loaded } from "@/components/States";
import { useShortcut } from "@/components/useShortcut";
import { ConflictDialog } from "@/domain/documents/drafts/ConflictDialog";
import { DraftBadges } from "@/domain/documents/drafts/DraftBadges";
import { IdlePlayground, Playground } from "@/domain/playground/Playground";
import { startPrompt } from "@/domain/playground/start";
import { useInputs } from "@/domain/playground/useInputs";
import { Variables } from "@/domain/playground/Variables";
import workbench from "@/domain/playground/Workbench.module.css";
import { type PromptDocument, type PromptVersion, variablesOf } from "@/domain/prompts/document";
import { PromptEditor } from "@/domain/prompts/editor/PromptEditor";
import { promptQuery } from "@/domain/prompts/queries";
import { usePromptDraft } from "@/domain/prompts/usePromptDraft";
import { useAccess } from "@/session/access";
import { storagePrefix } from "@/session/useStoredState";
import { PromptMenu } from "./PromptMenu";
import styles from "./Prompts.module.css";

const parent = <Link to="/prompts">Prompts</Link>;

export function PromptPage() {
  const { name } = useParams({ from: "/shell/prompts/$name" });
  const prompt = useQuery(promptQuery(useAccess().project, name));
  return (
    <>
      {!prompt.data && <PageHeader title={name} parent={parent} />}
      <Loaded query={prompt}>{(saved) => <Workbench key={saved.id} saved={saved} />}</Loaded>
    </>
  );
}

/** The Editor with the Playground beside it. */
function Workbench({ saved }: { saved: PromptVersion }) {
  const { project, canEdit } = useAccess();
  const { run: runID } = useSearch({ from: "/shell/prompts/$name" });
  const navigate = useNavigate();
  const draft = usePromptDraft(saved);
  const { document } = draft;
  const inputs = useInputs(`${storagePrefix(saved.id)}playground`);
  const [refusal, setRefusal] = useState<{ of: PromptDocument; error: Error }>();
  const [comparing, setComparing] = useState(false);
  const source = draft.unsaved ? document : `${saved.name}@${saved.version}`;
  const variables = variablesOf(document);
  const isOutdated = draft.base < saved.version;
  // A conflict has a dialog and a notice of its own.
  const isConflict = isOutdated && hasStatus(refusal?.error, 409);
  const fault = refusal?.of === document && !isConflict ? refusal.error : null;

  function refuse(error: Error) {
    setRefusal({ of: document, error });
    setComparing(hasStatus(error, 409));
  }

  function save(base: number) {
    if (canEdit && draft.unsaved && !draft.save.isPending) {
      setComparing(false);
      draft.save.mutate({ document, base }, { onError: refuse });
    }
  }
  useShortcut("s", () => save(draft.base));

  const detail = <DraftBadges version={saved.version} edited={draft.edited} />;
  return (
    <>
      <PageHeader title={saved.name} parent={parent} detail={detail}>
        {canEdit && (
          <Link
            to="/prompts/$name/side-by-side"
            params={{ name: saved.name }}
            className={buttonClass({ variant: "ghost" })}
          >
            <Columns2 aria-hidden />
            Side by side
          </Link>
        )}
        {saved.document.monitor && (
          <Link to="/scores" search={{ prompt: saved.name }} className={buttonClass({ variant: "ghost" })}>
            <Gauge aria-hidden />
            Scores
          </Link>
        )}
        <Link to="/prompts/$name/versions" params={{ name: saved.name }} className={buttonClass({ variant: "ghost" })}>
          <History aria-hidden />
          Versions
        </Link>
        <PromptMenu saved={saved} draft={draft} source={source} variables={inputs.variables} />
        {canEdit && (
          <Button disabled={!draft.unsaved} busy={draft.save.isPending} onClick={() => save(draft.base)}>
            Save
          </Button>
        )}
      </PageHeader>
      <div className={workbench.workbench}>
        <section aria-label="Editor" className={workbench.editor}>
          <DraftNotices saved={saved} draft={draft} onCompare={() => setComparing(true)} />
          <PromptEditor value={document} onEdit={draft.edit} error={fault} readOnly={!canEdit} />
        </section>
        <Playground
          begin={() => startPrompt(project, { document, source }, inputs)}
          document={document}
          inputs={inputs}
          runID={runID}
          onRunID={(run) =>
            navigate({ to: "/prompts/$name", params: { name: saved.name }, search: { run }, replace: true })
          }
          onEdit={draft.edit}
          onFault={refuse}
          idle={<IdlePlayground hasVariables={variables.length > 0} />}
        >
          <Variables names={variables} values={inputs.variables} onChange={(variables) => inputs.set({ variables })} />
        </Playground>
      </div>
      {comparing && isOutdated && (
        <ConflictDialog
          verb="Save"
          latest={saved}
          mine={document}
          onOverwrite={() => save(saved.version)}
          onDiscard={draft.discard}
          onClose={() => setComparing(false)}
        />
      )}
    </>
  );
}

type NoticeProps = { saved: PromptVersion; draft: ReturnType<typeof usePromptDraft>; onCompare: () => void };

function DraftNotices({ saved, draft, onCompare }: NoticeProps) {
  const compare = (
    <Button size="sm" onClick={onCompare}>
      Compare
    </Button>
  );
  return (
    <div className={styles.notices}>
      {draft.base < saved.version && !draft.save.isPending && (
        <Notice tone="warning" action={compare}>
          Version {saved.version} has been saved since this draft began from version {draft.base}.
        </Notice>
      )}
      {draft.changedLinks.length > 0 && (
        <Notice>
          Version {saved.version} keeps an older copy of {draft.changedLinks.join(", ")}. The Playground uses the
          current one, and so will the next version.
        </Notice>
      )}
      {draft.tooLarge && (
        <Notice tone="warning">The browser has no room to keep this draft. Save it before you close the tab.</Notice>
      )}
    </div>
  );
}
