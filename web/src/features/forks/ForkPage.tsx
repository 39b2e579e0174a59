import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import clsx from "clsx";
import { ChevronRight, GitFork, Undo2 } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { Button } from "@/components/Button";
import { PageHeader } from "@/components/Page";
import { Empty, Loading } from "@/components/States";
import { useDocumentDraft } from "@/domain/documents/drafts/useDocumentDraft";
import { TaskLink } from "@/domain/pipelines/TaskLink";
import { Playground } from "@/domain/playground/Playground";
import { useInputs } from "@/domain/playground/useInputs";
import { Variables } from "@/domain/playground/Variables";
import workbench from "@/domain/playground/Workbench.module.css";
import { type Edit, type PromptDocument, variablesOf } from "@/domain/prompts/document";
import { PromptEditor } from "@/domain/prompts/editor/PromptEditor";
import { Conversation } from "@/domain/runs/Conversation";
import { originQuery } from "@/domain/runs/queries";
import { type Entry, emptyTranscript, type RunSummary } from "@/domain/runs/transcript";
import { useRun } from "@/domain/runs/useRun";
import { useAccess } from "@/session/access";
import { storagePrefix } from "@/session/useStoredState";
import { CheckParent } from "./CheckParent";
import { changesOf, type ForkDraft, type Origin, originalValues, withResults } from "./draft";
import { ForkSettings } from "./ForkSettings";
import styles from "./Forks.module.css";
import { KeptResults } from "./KeptResults";
import { forkPoints } from "./points";
import { RunError } from "./RunError";
import { TryFindings } from "./TryFindings";
import { type CheckedCase, tryOf, useCheckedCase } from "./useCheckedCase";
import { useFault } from "./useFault";
import { Verdict } from "./Verdict";

const from = "/shell/runs/$id/fork";

/** Runs a changed prompt, or changed tool results, from one of a run's turns on. */
export function ForkPage() {
  const { project, canEdit } = useAccess();
  const { id } = useParams({ from });
  const run = useRun(id);
  const origin = useQuery(originQuery(project, id));
  const { summary, entries } = run.transcript;
  const checked = useCheckedCase(useSearch({ from }));
  const fault = useFault(checked.found, run.transcript);
  const error = run.error ?? origin.error;
  const isOfToolset = Boolean(summary?.toolset);
  if (summary && !isOfToolset && origin.data && canEdit && !checked.isLoading && !fault.isLoading) {
    const ofCheck = { checked: checked.found, turnAtFault: fault.turn };
    return <Workbench key={id} origin={origin.data} summary={summary} entries={entries} {...ofCheck} />;
  }
  return (
    <>
      <PageHeader title="Fork" parent={<Parents id={id} checked={checked.found} />} />
      {!canEdit && <Empty icon={GitFork} title="Viewers cannot fork runs" />}
      {canEdit && isOfToolset && (
        <Empty icon={GitFork} title="This run cannot be forked">
          It is one call of a toolset, and has no model to ask again.
        </Empty>
      )}
      {canEdit &&
        !isOfToolset &&
        (error ? <RunError error={error} isTry={checked.found !== undefined} /> : <Loading />)}
    </>
  );
}

function Parents({ id, checked }: { id: string; checked?: CheckedCase }) {
  return (
    <>
      {checked ? (
        <CheckParent of={checked} />
      ) : (
        <Link to="/runs" activeOptions={{ exact: true }}>
          Runs
        </Link>
      )}
      <ChevronRight aria-hidden />
      <Link
        to="/runs/$id"
        params={{ id }}
        activeOptions={{ exact: true }}
        className={clsx("truncate", checked && styles.caseName)}
      >
        {checked?.result.name ?? id}
      </Link>
    </>
  );
}

/** A run's prompt and results, with the changes that this browser keeps of them. */
function useForkDraft({ document }: Origin, { id, model }: RunSummary) {
  const stored = useMemo(
    () => ({ id, version: 0, document: { prompt: { ...document, model }, results: {} } }),
    [id, document, model],
  );
  const { edit, ...draft } = useDocumentDraft<ForkDraft>(stored);
  return {
    ...draft,
    editPrompt: useCallback((change: Edit) => edit((last) => ({ ...last, prompt: change(last.prompt) })), [edit]),
    setResult: (callID: string, result: ForkDraft["results"][string]) =>
      edit((last) => ({ ...last, results: { ...last.results, [callID]: result } })),
  };
}

type WorkbenchProps = {
  origin: Origin;
  summary: RunSummary;
  entries: Entry[];
  checked?: CheckedCase;
  /** Where the fork begins until a person chooses. */
  turnAtFault?: number;
};

/** The Editor and the Playground, for a run in place of a saved prompt. */
function Workbench({ origin, summary, entries, checked, turnAtFault }: WorkbenchProps) {
  const { project } = useAccess();
  const search = useSearch({ from });
  const navigate = useNavigate({ from: "/runs/$id/fork" });
  const draft = useForkDraft(origin, summary);
  const { prompt, results } = draft.document;
  const inputs = useInputs(`${storagePrefix(summary.id)}playground`);
  const [tools, setTools] = useState<RunSummary["tools"]>("recorded"); // live ones are chosen afresh on each visit
  const [refusal, setRefusal] = useState<{ of: PromptDocument; error: Error }>();
  const points = useMemo(() => forkPoints(entries, summary), [entries, summary]);
  const wanted = search.turn ?? turnAtFault;
  const { turn = 1, kept: end } = points.find(({ turn }) => turn === wanted) ?? points.at(-1) ?? {};
  const kept = useMemo(() => entries.slice(0, end), [entries, end]);
  const show = (change: typeof search) => navigate({ search: { ...search, turn, ...change }, replace: true });

  const tried = checked && tryOf(checked, summary.id);
  const findings = tried && (
    <div className={styles.original}>
      <TryFindings {...tried} heading="The original, in the check" />
    </div>
  );
  const hasChanges = draft.edited || Object.keys(inputs.variables).length > 0;

  function begin() {
    const params = { path: { id: summary.id }, query: { project } };
    const fork = { turn, tools, ...changesOf(origin, draft.document, inputs.variables, kept) };
    return body(exactAPI.POST("/api/v1/runs/{id}/fork", { params, body: fork }));
  }

  function discard() {
    draft.discard();
    inputs.set({ variables: {} });
  }

  return (
    <>
      <PageHeader title="Fork" parent={<Parents id={summary.id} checked={checked} />}>
        {hasChanges && (
          <Button variant="ghost" icon={Undo2} onClick={discard}>
            Discard changes
          </Button>
        )}
        <TaskLink of={summary} />
      </PageHeader>
      <div className={workbench.workbench}>
        <section aria-label="Editor" className={workbench.editor}>
          <PromptEditor
            hidesMonitor
            value={prompt}
            onEdit={draft.editPrompt}
            error={refusal?.of === prompt ? refusal.error : null}
          >
            <KeptResults kept={kept} results={results} onResult={draft.setResult} />
          </PromptEditor>
        </section>
        <Playground
          document={prompt}
          begin={begin}
          inputs={inputs}
          runID={search.run}
          onRunID={(run) => show({ run })}
          onEdit={draft.editPrompt}
          onFault={(error) => setRefusal({ of: prompt, error })}
          repliesOnly
          idle={
            <Kept entries={kept} results={results} summary={summary}>
              {findings}
            </Kept>
          }
          footer={(fork) => (
            <>
              <Verdict key={fork.id} left={summary} right={fork} />
              {findings}
            </>
          )}
        >
          <ForkSettings
            points={points}
            turn={turn}
            onTurn={(turn) => show({ turn })}
            tools={tools}
            onTools={setTools}
          />
          <Variables
            names={variablesOf(prompt)}
            values={{ ...originalValues(origin, prompt), ...inputs.variables }}
            onChange={(variables) => inputs.set({ variables })}
          />
        </Playground>
      </div>
    </>
  );
}

type KeptProps = Pick<ForkDraft, "results"> & { entries: Entry[]; summary: RunSummary; children: ReactNode };

/** The part of the original run that a fork keeps. */
function Kept({ entries, results, summary, children }: KeptProps) {
  const transcript = useMemo(
    () => ({ ...emptyTranscript, entries: withResults(entries, results) }),
    [entries, results],
  );
  return (
    <>
      <Conversation transcript={transcript} summary={summary} unfinished />
      <p className={styles.cut}>Run goes on from here. What is above is not paid for again.</p>
      {children}
    </>
  );
}
