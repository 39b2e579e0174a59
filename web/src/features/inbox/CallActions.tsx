import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Check, RotateCcw } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/Button";
import paged from "@/components/paged/PagedList.module.css";
import { toast, toastError } from "@/components/Toast";
import { answerVerbs } from "@/domain/runs/Answers";
import { inboxKey } from "@/domain/runs/inbox";
import { OthersLogin, useOthersLogin } from "@/domain/runs/OthersLogin";
import { useProject } from "@/session/access";
import { type Action, AnswerDialog } from "./AnswerDialog";
import { EditDialog } from "./EditDialog";
import { type Answer, answerCall, type Detail } from "./queries";

/** What a person can do about one open call. */
export function CallActions({ open, onAnswered }: { open: Detail; onAnswered: () => void }) {
  const project = useProject();
  const client = useQueryClient();
  const other = useOthersLogin(open.call, open);
  const [form, setForm] = useState<Action>();
  const send = useMutation({
    mutationFn: (answer: Answer) => answerCall(project, open.id, { ...answer, attempts: open.call.attempts }),
    onSuccess(_, { action }) {
      toast(`${answerVerbs[action]} ${open.call.name}`);
      onAnswered();
    },
    onSettled: () => client.invalidateQueries({ queryKey: inboxKey }),
  });
  function show(action?: Action) {
    send.reset();
    setForm(action);
  }

  const isHeld = open.call.status === "needs_approval";
  const canRun = open.call.status !== "needs_response" && open.run_status !== "cancelled";
  return (
    <div className={paged.line}>
      {canRun && !open.call.login_of && (
        <>
          <Button
            variant={isHeld ? "primary" : "secondary"}
            icon={isHeld ? Check : RotateCcw}
            busy={send.isPending && !form}
            onClick={() => send.mutate({ action: "approve" }, { onError: toastError })}
          >
            {isHeld ? "Approve" : "Try again"}
          </Button>
          {!other && <Button onClick={() => show("approve")}>Edit</Button>}
        </>
      )}
      <Button variant={canRun ? "secondary" : "primary"} onClick={() => show("respond")}>
        Respond
      </Button>
      <Button onClick={() => show("deny")}>Deny</Button>
      {canRun && !open.call.login_of && other && <OthersLogin name={other} />}
      {form === "approve" && <EditDialog open={open} onSend={send.mutateAsync} onClose={() => show()} />}
      {form && form !== "approve" && (
        <AnswerDialog action={form} what={open.call.name} send={send} onClose={() => show()} />
      )}
    </div>
  );
}
