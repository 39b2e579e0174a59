import { useMutation } from "@tanstack/react-query";
import { Check, MessageSquarePlus, RotateCcw } from "lucide-react";
import { use, useState } from "react";
import { asText, indentJSON } from "@/api/json";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { parseObject } from "@/components/code/parseObject";
import { DiscardQuestion } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Form, FormError } from "@/components/Form";
import { Input } from "@/components/Input";
import { Textarea } from "@/components/Textarea";
import { toastError } from "@/components/Toast";
import { useLeaveGuard } from "@/components/useLeaveGuard";
import { ActsForContext, type Answering, AnsweringContext, type TypedResponse } from "./answering";
import styles from "./Conversation.module.css";
import { editHint, readerOf } from "./format";
import { OthersLogin, useOthersLogin } from "./OthersLogin";
import type { Call } from "./transcript";

type Props = { call: Call; decide: Answering["decide"]; onClose: () => void };

/** What a person can do about a call that waits: type its response or, if it is held, run, edit or deny it. */
export function CallAnswer({ call }: { call: Call }) {
  const answering = use(AnsweringContext);
  const other = useOthersLogin(call, use(ActsForContext));
  const [form, setForm] = useState<"edit" | "deny">();
  const approve = useMutation({
    mutationFn: async () => answering?.decide({ call_id: call.id, attempts: call.attempts, approve: true }),
    onError: toastError,
  });
  if (!answering) {
    return null;
  }
  const { responses, onResponses, decide, sendLabel } = answering;
  const response = responses[call.id];
  const setResponse = (response?: TypedResponse) => onResponses({ ...responses, [call.id]: response });
  if (response) {
    const hint = `${sendLabel} sends it to the ${readerOf(call)} as the tool's answer.`;
    return <ResponseForm response={response} hint={hint} onChange={setResponse} />;
  }
  if (form) {
    const Decision = form === "edit" ? EditForm : DenyForm;
    return <Decision call={call} decide={decide} onClose={() => setForm(undefined)} />;
  }

  const isHeld = call.status !== "needs_response";
  const canRun = isHeld && !call.login_of;
  return (
    <div className={styles.answer}>
      {call.status === "outcome_unknown" && (
        <p className="muted">It may have taken effect. Find out before you try again.</p>
      )}
      {canRun && other && <OthersLogin name={other} />}
      <div className={styles.buttons}>
        {canRun && (
          <>
            <Button
              size="sm"
              variant={call.status === "needs_login" ? "secondary" : "primary"}
              icon={call.status === "needs_approval" ? Check : RotateCcw}
              busy={approve.isPending}
              onClick={() => approve.mutate()}
            >
              {call.status === "needs_approval" ? "Approve" : "Try again"}
            </Button>
            {!other && (
              <Button size="sm" onClick={() => setForm("edit")}>
                Edit
              </Button>
            )}
          </>
        )}
        {isHeld && (
          <Button size="sm" onClick={() => setForm("deny")}>
            Deny
          </Button>
        )}
        <Button
          size="sm"
          variant={isHeld ? "secondary" : "primary"}
          icon={isHeld ? undefined : MessageSquarePlus}
          onClick={() => setResponse({ content: "", is_error: false })}
        >
          Add Response
        </Button>
      </div>
    </div>
  );
}

type ResponseProps = { response: TypedResponse; hint: string; onChange: (response?: TypedResponse) => void };

function ResponseForm({ response, hint, onChange }: ResponseProps) {
  return (
    <div className={styles.answer}>
      <Field label="Response" hint={hint}>
        <Textarea
          mono
          autoFocus
          rows={3}
          value={response.content}
          onValue={(content) => onChange({ ...response, content })}
        />
      </Field>
      <div className={styles.buttons}>
        <Checkbox
          label="It is an error"
          checked={response.is_error}
          onChecked={(is_error) => onChange({ ...response, is_error })}
        />
        <Button size="sm" variant="ghost" className={styles.last} onClick={() => onChange(undefined)}>
          Remove response
        </Button>
      </div>
    </div>
  );
}

function EditForm({ call, decide, onClose }: Props) {
  const [original] = useState(() => indentJSON(asText(call.arguments)));
  const [text, setText] = useState(original);
  const approve = useMutation({
    async mutationFn() {
      const edited = asText(parseObject(text, "decisions[0].arguments"));
      // Arguments go as text, so that they keep their numbers.
      await decide({
        call_id: call.id,
        attempts: call.attempts,
        approve: true,
        arguments: edited === asText(call.arguments) ? undefined : edited,
      });
    },
  });
  return (
    <Form className={styles.answer} error={approve.error} onSubmit={approve.mutate}>
      <Field label="Arguments" name="decisions[0].arguments" hint={editHint(call)}>
        <Textarea mono autoFocus value={text} onValue={setText} />
      </Field>
      <FormError />
      <FormButtons
        label="Approve"
        variant="primary"
        busy={approve.isPending}
        unsaved={text !== original}
        onClose={onClose}
      />
    </Form>
  );
}

function DenyForm({ call, decide, onClose }: Props) {
  const [reason, setReason] = useState("");
  const deny = useMutation({
    mutationFn: () => decide({ call_id: call.id, attempts: call.attempts, approve: false, reason }),
  });
  return (
    <Form className={styles.answer} error={deny.error} onSubmit={deny.mutate}>
      <Field label="Reason" optional hint={`The ${readerOf(call)} gets it.`}>
        <Input autoFocus value={reason} onValue={setReason} />
      </Field>
      <FormError />
      <FormButtons label="Deny" variant="danger" busy={deny.isPending} unsaved={reason !== ""} onClose={onClose} />
    </Form>
  );
}

type ButtonsProps = {
  label: string;
  variant: "primary" | "danger";
  busy: boolean;
  unsaved: boolean;
  onClose: () => void;
};

function FormButtons({ label, unsaved, onClose, ...look }: ButtonsProps) {
  const { close, question } = useLeaveGuard(unsaved, onClose);
  return (
    <div className={styles.buttons}>
      <Button size="sm" type="submit" {...look}>
        {label}
      </Button>
      <Button size="sm" variant="ghost" onClick={close}>
        Cancel
      </Button>
      {question && <DiscardQuestion {...question} />}
    </div>
  );
}
