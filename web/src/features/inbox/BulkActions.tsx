import { Check } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { toast } from "@/components/Toast";
import { inboxKey } from "@/domain/runs/inbox";
import { useProject } from "@/session/access";
import { type Action, AnswerDialog } from "./AnswerDialog";
import styles from "./Inbox.module.css";
import { type Answer, answerCalls } from "./queries";
import type { Selected } from "./selection";

type Results = Schemas["BulkResults"];

/** Answers the selected calls. A dialog keeps the selection that it was opened with. */
export function BulkActions({ selected, onDone }: { selected: Selected; onDone: () => void }) {
  const [asked, setAsked] = useState<{ action: Action; selected: Selected }>();
  const [mixed, setMixed] = useState<Results>();
  function finish(results: Results) {
    setAsked(undefined);
    onDone();
    return results.refused > 0 ? setMixed(results) : toast(`Answered ${count(results.answered, "call")}`);
  }
  return (
    <>
      {selected.countOf() > 0 && (
        <div className={styles.bulk}>
          <Button size="sm" variant="primary" icon={Check} onClick={() => setAsked({ action: "approve", selected })}>
            Approve selected
          </Button>
          <Button size="sm" onClick={() => setAsked({ action: "deny", selected })}>
            Deny selected
          </Button>
          <Button size="sm" onClick={() => setAsked({ action: "respond", selected })}>
            Respond to selected
          </Button>
        </div>
      )}
      {asked && <BulkDialog {...asked} onDone={finish} onClose={() => setAsked(undefined)} />}
      {mixed && <Refusals results={mixed} onClose={() => setMixed(undefined)} />}
    </>
  );
}

type DialogProps = { action: Action; selected: Selected; onDone: (results: Results) => void; onClose: () => void };

function BulkDialog({ action, selected: { selection, countOf }, onDone, onClose }: DialogProps) {
  const project = useProject();
  const send = useChange(inboxKey, (answer: Answer) => answerCalls(project, { ...selection, ...answer }), onDone);
  const unknown = action === "approve" ? countOf("outcome_unknown") : 0;
  const untyped = action === "approve" ? countOf("needs_response") : 0;
  const signedOut = action === "approve" ? countOf("needs_login") : 0;
  const repeats = selection.ids !== undefined || selection.filter.status === "outcome_unknown";
  return (
    <AnswerDialog action={action} what={count(countOf(), "call")} send={send} onClose={onClose}>
      <p className="muted">
        {action === "approve" ? "Each is sent as it stands." : "Each gets the same answer."} Calls that have arrived
        since you selected these are left alone.
      </p>
      {unknown > 0 && (
        <Notice tone="warning" title={`${count(unknown, "call")} may have taken effect already`}>
          {repeats
            ? "An approval sends each a second time."
            : "They stay in the inbox, unless you filter by their kind."}
        </Notice>
      )}
      {signedOut > 0 && (
        <Notice>{count(signedOut, "call")} cannot be sent without a sign-in, and will wait again.</Notice>
      )}
      {untyped > 0 && <Notice>{count(untyped, "call")} can only take a typed response, and will stay.</Notice>}
    </AnswerDialog>
  );
}

const mostShown = 50;

function Refusals({ results, onClose }: { results: Results; onClose: () => void }) {
  const callsByReason = new Map<string, number>();
  for (const { error } of results.results) {
    if (error) {
      callsByReason.set(error, (callsByReason.get(error) ?? 0) + 1);
    }
  }
  const reasons = [...callsByReason];
  const unshown = reasons.slice(mostShown).reduce((sum, [, calls]) => sum + calls, 0);
  return (
    <Dialog title={`Answered ${results.answered} of ${count(results.results.length, "call")}`} onClose={onClose}>
      <DialogBody>
        <ul className={styles.refusals}>
          {reasons.slice(0, mostShown).map(([reason, calls]) => (
            <li key={reason}>
              {sentence(reason)}
              {calls > 1 && ` (${count(calls, "call")})`}
            </li>
          ))}
          {unshown > 0 && <li>And {count(unshown, "other")}</li>}
        </ul>
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>Done</Button>
      </DialogFooter>
    </Dialog>
  );
}
