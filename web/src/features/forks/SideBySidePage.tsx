import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { Columns2, Eraser, Plus } from "lucide-react";
import { faultUnder } from "@/api/problem";
import { Button } from "@/components/Button";
import { Form } from "@/components/Form";
import { facts } from "@/components/format";
import { PageHeader } from "@/components/Page";
import type { Option } from "@/components/Select";
import { Empty, Loaded } from "@/components/States";
import { useShortcut } from "@/components/useShortcut";
import { labelsOf, versionNumbers } from "@/domain/documents/versions/labels";
import { Composer } from "@/domain/playground/Composer";
import { useTakesFiles } from "@/domain/playground/files";
import { useInputs } from "@/domain/playground/useInputs";
import type { Step } from "@/domain/playground/usePlayground";
import { Variables } from "@/domain/playground/Variables";
import { type PromptVersion, variablesOf } from "@/domain/prompts/document";
import { PromptBreadcrumbs } from "@/domain/prompts/PromptBreadcrumbs";
import { promptQuery } from "@/domain/prompts/queries";
import { useAccess } from "@/session/access";
import { storagePrefix } from "@/session/useStoredState";
import styles from "./Forks.module.css";
import { RunColumn } from "./RunColumn";
import { useColumns } from "./useColumns";

/** The page's one button takes the first of these steps that any column is ready for, in every column that is. */
const stepPriority: Step[] = ["respond", "stop", "reply"];

const title = "Side by side";

/** Runs up to four versions or models of a prompt on the same inputs. */
export function SideBySidePage() {
  const { project, canEdit } = useAccess();
  const { name } = useParams({ from: "/shell/prompts/$name/side-by-side" });
  const prompt = useQuery(promptQuery(project, name));
  if (prompt.data && canEdit) {
    return <Columns key={prompt.data.id} saved={prompt.data} />;
  }
  return (
    <>
      <PageHeader title={title} parent={<PromptBreadcrumbs name={name} />} />
      <Loaded query={prompt}>{() => <Empty icon={Columns2} title="Viewers cannot run prompts" />}</Loaded>
    </>
  );
}

function Columns({ saved }: { saved: PromptVersion }) {
  const inputs = useInputs(`${storagePrefix(saved.id)}playground`);
  const { columns, hasDraft, add } = useColumns(saved, inputs);
  const step = stepPriority.find((step) => columns.some((column) => column.step === step)) ?? "start";
  const ready = columns.filter((column) => column.step === step);
  const busy = columns.some((column) => column.busy);
  const inEach = (some: typeof columns, act: (column: (typeof columns)[0]) => unknown) => () => some.forEach(act);
  const take = inEach(busy ? [] : ready, (column) => column.take(step));
  useShortcut("Enter", () => step !== "stop" && take());
  const takesFiles = useTakesFiles(...columns.map(({ document }) => document));
  const lacking = columns.find(({ error }) => faultUnder(error, "variables"))?.error;

  function clear() {
    inputs.takeBackQuestion();
    for (const column of columns) {
      column.clear();
    }
  }

  return (
    <>
      <PageHeader title={title} parent={<PromptBreadcrumbs name={saved.name} />}>
        {step !== "stop" && columns.some(({ runID }) => runID) && (
          <Button variant="ghost" icon={Eraser} onClick={clear}>
            Clear
          </Button>
        )}
        <Button icon={Plus} disabled={!add} onClick={add || undefined}>
          Add a column
        </Button>
      </PageHeader>
      <Form
        className={styles.shared}
        error={lacking}
        onSubmit={take}
        onInput={inEach(columns, (column) => column.dismissError())}
      >
        <Variables
          names={[...new Set(columns.flatMap(({ document }) => (document ? variablesOf(document) : [])))]}
          values={inputs.variables}
          onChange={(variables) => inputs.set({ variables })}
        />
      </Form>
      <div className={styles.runColumns}>
        {columns.map((column, i) => (
          <RunColumn
            key={column.id}
            column={faultUnder(column.error, "variables") ? { ...column, error: null } : column}
            name={`Column ${i + 1}`}
            versions={versionsOf(saved, hasDraft)}
            baseline={i > 0 ? columns[0]?.runID : undefined}
            removable={columns.length > 2}
            isChatting={columns.some(({ run }) => run.transcript.summary?.status === "completed")}
          />
        ))}
      </div>
      <Composer
        inputs={inputs}
        status={ready.find(({ runID }) => runID)?.run.transcript.summary?.status}
        step={step}
        busy={busy}
        onTake={take}
        takesFiles={takesFiles}
        note="Each column reads for real. A write waits for your approval."
      />
    </>
  );
}

function versionsOf(saved: PromptVersion, hasDraft: boolean): Option<string>[] {
  const versions = versionNumbers(saved.version).map((version) => ({
    value: String(version),
    label: facts(`Version ${version}`, ...labelsOf({ ...saved, version })),
  }));
  return [{ value: "", label: hasDraft ? "Draft" : `Latest, version ${saved.version}` }, ...versions];
}
