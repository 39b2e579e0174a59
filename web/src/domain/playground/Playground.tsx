import { Link } from "@tanstack/react-router";
import { ArrowUpRight, Eraser, Play } from "lucide-react";
import { type ReactNode, useCallback, useLayoutEffect, useRef } from "react";
import { Button, buttonClass } from "@/components/Button";
import { Form, FormError } from "@/components/Form";
import { Empty, ErrorState, Loading } from "@/components/States";
import { AutoScroll } from "@/components/scroll/AutoScroll";
import { toast } from "@/components/Toast";
import { useShortcut } from "@/components/useShortcut";
import type { Edit, PromptDocument } from "@/domain/prompts/document";
import { withExample } from "@/domain/prompts/messages";
import { AnsweringContext } from "@/domain/runs/answering";
import { Conversation } from "@/domain/runs/Conversation";
import { costOf } from "@/domain/runs/format";
import { LiveRunStatus } from "@/domain/runs/status";
import { totals } from "@/domain/runs/totals";
import { isActive, type RunSummary } from "@/domain/runs/transcript";
import { WindowMeter } from "@/domain/runs/WindowMeter";
import { useAccess } from "@/session/access";
import { Composer } from "./Composer";
import { useTakesFiles } from "./files";
import styles from "./Playground.module.css";
import { type PlaygroundOptions, usePlayground } from "./usePlayground";

type Props = Omit<PlaygroundOptions, "model"> & {
  /** What is in the editor. */
  document: PromptDocument;
  onEdit: (edit: Edit) => void;
  /** The fields that a run is started with. */
  children: ReactNode;
  /** Is shown until there is a run. */
  idle: ReactNode;
  /** Is shown below a run that has ended or waits. */
  footer?: (summary: RunSummary) => ReactNode;
  /** A message can be typed only in reply. */
  repliesOnly?: boolean;
};

/** Runs what is in the editor, saved or not, and shows the run as it happens. */
export function Playground({ document, onEdit, children, idle, footer, repliesOnly, ...options }: Props) {
  const { canEdit } = useAccess();
  const { inputs, runID } = options;
  const playground = usePlayground({ ...options, model: document.model });
  const { run, step, take } = playground;
  const { summary, entries } = run.transcript;
  useShortcut("Enter", () => canEdit && step !== "stop" && take(step));

  const takesFiles = useTakesFiles(document);

  // addExample stays the same function as the run grows, so that earlier turns are not drawn again.
  const latestEntries = useRef(entries);
  useLayoutEffect(() => {
    latestEntries.current = entries;
  });
  const addExample = useCallback(
    (turn: number) => {
      onEdit((document) => ({ ...document, messages: withExample(document.messages, latestEntries.current, turn) }));
      toast("The prompt's messages now have this exchange");
    },
    [onEdit],
  );

  function clear() {
    inputs.takeBackQuestion();
    playground.clear();
  }

  function output() {
    if (run.error) {
      return <ErrorState error={run.error} onRetry={run.reload} />;
    }
    if (!summary) {
      return runID ? <Loading /> : idle;
    }
    return (
      <AnsweringContext value={canEdit ? playground.answering : undefined}>
        <Conversation
          transcript={run.transcript}
          summary={summary}
          onRetry={canEdit ? playground.retry : undefined}
          onExample={canEdit ? addExample : undefined}
        />
        {footer && !isActive(summary) && <div className={styles.footer}>{footer(summary)}</div>}
      </AnsweringContext>
    );
  }

  return (
    <section aria-label="Playground" className={styles.playground}>
      <Heading summary={summary} onClear={runID && canEdit && step !== "stop" ? clear : undefined} />
      <Form
        className={styles.inputs}
        error={playground.error}
        onSubmit={() => take(step)}
        onInput={playground.dismissError}
      >
        {canEdit && children}
        <FormError />
      </Form>
      <AutoScroll key={runID} growing={isActive(summary)}>
        {output()}
      </AutoScroll>
      {canEdit && (
        <Composer
          inputs={inputs}
          status={summary?.status}
          repliesOnly={repliesOnly}
          step={step}
          busy={playground.busy}
          onTake={() => take(step)}
          note={costOf(entries)}
          meter={<WindowMeter short window={totals(entries).window} />}
          takesFiles={takesFiles && (!repliesOnly || summary !== undefined)}
        />
      )}
    </section>
  );
}

function Heading({ summary, onClear }: { summary?: RunSummary; onClear?: () => void }) {
  return (
    <div className={styles.heading}>
      <h2>Playground</h2>
      <LiveRunStatus summary={summary} />
      {onClear && (
        <Button size="sm" variant="ghost" icon={Eraser} onClick={onClear}>
          Clear
        </Button>
      )}
      {summary && (
        <Link to="/runs/$id" params={{ id: summary.id }} className={buttonClass({ variant: "ghost", size: "sm" })}>
          <ArrowUpRight aria-hidden />
          Open run
        </Link>
      )}
    </div>
  );
}

/** What a prompt's Playground shows before its first run. */
export function IdlePlayground({ hasVariables }: { hasVariables: boolean }) {
  if (!useAccess().canEdit) {
    return (
      <Empty icon={Play} title="Viewers cannot run prompts">
        See what others have run in <Link to="/runs">Runs</Link>.
      </Empty>
    );
  }
  return (
    <Empty icon={Play} title="Try the prompt">
      {hasVariables ? "Fill in the variables and press Run." : "Press Run."} There is no need to save first.
    </Empty>
  );
}
