import { type ReactNode, useState } from "react";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input } from "@/components/Input";
import { Textarea } from "@/components/Textarea";
import type { Answer } from "./queries";

export type Action = Answer["action"];

const verbs = { approve: "Approve", deny: "Deny", respond: "Respond to" };

type Props = {
  action: Action;
  /** What is answered: a tool's name, or a number of calls. */
  what: string;
  /** The mutation that sends the answer. */
  send: { mutate: (answer: Answer) => void; isPending: boolean; error: Error | null };
  onClose: () => void;
  children?: ReactNode;
};

/** Asks for what an answer needs: a reason, a response, or only a confirmation. */
export function AnswerDialog({ action, what, send, onClose, children }: Props) {
  const [text, setText] = useState("");
  const [isError, setIsError] = useState(false);
  const details = { approve: {}, deny: { reason: text }, respond: { content: text, is_error: isError } }[action];
  return (
    <FormDialog
      title={`${verbs[action]} ${what}`}
      submitLabel={action === "respond" ? "Send response" : verbs[action]}
      danger={action === "deny"}
      status={send}
      onSubmit={() => send.mutate({ action, ...details })}
      onClose={onClose}
    >
      {children}
      {action === "deny" && (
        <Field
          label="Reason"
          name="reason"
          optional
          hint="Whoever made the call reads it: the model, a program or an MCP client."
        >
          <Input autoFocus value={text} onValue={setText} />
        </Field>
      )}
      {action === "respond" && (
        <>
          <Field
            label="Response"
            name="content"
            hint="It stands as the tool's answer, and nothing is sent to the tool."
          >
            <Textarea mono autoFocus rows={5} value={text} onValue={setText} />
          </Field>
          <Checkbox label="It is an error" checked={isError} onChecked={setIsError} />
        </>
      )}
    </FormDialog>
  );
}
