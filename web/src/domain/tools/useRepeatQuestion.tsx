import { useState } from "react";
import type { Schemas } from "@/api/client";
import { FormDialog } from "@/components/FormDialog";

type Trial = { variables?: string; data?: Schemas["ToolTrial"]; mutate: (call: string) => void };

/**
 * Gives `send`, which starts a trial of `call`: a text that is the same for the same tool and arguments. If that would
 * repeat the write that the last trial sent, `question` is there first.
 */
export function useRepeatQuestion(trial: Trial, call: string, isWrite: boolean) {
  const [asking, setAsking] = useState(false);
  const wasSent = trial.variables === call && trial.data !== undefined && trial.data.status !== "invalid";
  const send = () => {
    setAsking(false);
    trial.mutate(call);
  };
  return {
    send: isWrite && wasSent ? () => setAsking(true) : send,
    question: asking && (
      <FormDialog
        size="sm"
        title="Send the same call again?"
        description="It has been sent already, and may change things a second time."
        submitLabel="Send again"
        onSubmit={send}
        onClose={() => setAsking(false)}
      />
    ),
  };
}
