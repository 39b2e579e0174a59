import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Badge } from "@/components/Badge";
import { Form, FormError } from "@/components/Form";
import { Notice } from "@/components/Notice";
import { PageHeader } from "@/components/Page";
import layout from "@/components/Sheet.module.css";
import { AssignmentForm } from "@/domain/assignments/AssignmentForm";
import { type Assignment, isBlank } from "@/domain/assignments/answer";
import { Actions } from "./Actions";
import { kinds } from "./assignments";
import { ClaimClock, ClaimNotice } from "./Claim";
import styles from "./Queue.module.css";
import type { Work } from "./useWork";
import { type Ending, useWork } from "./useWork";

type Props = {
  parent: ReactNode;
  assignment: Assignment;
  loadError: Error | null;
  onEnd: (ending: Ending) => Promise<void>;
};

/** Puts the focus in the first field to fill in, or else on the sheet, where the arrow keys scroll. */
function useFirstFocus(isEditable: boolean) {
  const sheet = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const first = isEditable && sheet.current?.querySelector<HTMLElement>("[data-use=fill] :is(input,textarea,select)");
    (first || sheet.current)?.focus({ preventScroll: true });
  }, [isEditable]);
  return sheet;
}

/** One assignment, with all that can be done to it. */
export function AssignmentView({ parent, assignment, loadError, onEnd }: Props) {
  const work = useWork(assignment, loadError, onEnd);
  const { draft, claimState } = work;
  const isEditable = claimState !== "available" && claimState !== "submitted";
  const sheet = useFirstFocus(isEditable);
  const detail = (
    <>
      <Badge>{kinds[assignment.kind].label}</Badge>
      <span className="muted truncate">{assignment.pipeline}</span>
    </>
  );
  return (
    <>
      <PageHeader parent={parent} title={assignment.title} detail={detail}>
        {claimState === "held" && !isBlank(draft.answer) && (
          <span className={styles.aside}>{describeSaving(draft)}</span>
        )}
        {claimState === "held" && assignment.expires_at && (
          <ClaimClock until={assignment.expires_at} onExtend={() => work.act({ claim: true })} />
        )}
      </PageHeader>
      {/* Enter in a field submits nothing: a submission is final. */}
      <Form className={layout.work} error={work.error} onSubmit={() => undefined}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus */}
        <section ref={sheet} aria-label="Task" tabIndex={0} className={layout.sheet}>
          <div>
            {claimState === "submitted" && <Outcome assignment={assignment} />}
            <AssignmentForm
              assignment={assignment}
              answer={draft.answer}
              onAnswer={isEditable ? draft.setAnswer : undefined}
              onRegenerate={claimState === "held" ? (regenerate) => work.act({ regenerate }) : undefined}
            />
          </div>
        </section>
        <footer className={layout.footer}>
          <div>
            <ClaimNotice work={work} />
            <FormError />
            {claimState !== "submitted" && <Actions work={work} />}
          </div>
        </footer>
      </Form>
    </>
  );
}

function describeSaving({ isSaved, error }: Work["draft"]): string {
  if (isSaved) {
    return "Draft saved";
  }
  return error ? "Saved only in this browser" : "Saving…";
}

function Outcome({ assignment: { kind, answer } }: { assignment: Assignment }) {
  const verdict = answer.pass ? "You passed this" : "You failed this";
  const title = kind === "subtask" ? "You submitted this" : verdict;
  return (
    <Notice tone={answer.pass === false ? "warning" : "success"} title={title}>
      {answer.reason}
    </Notice>
  );
}
