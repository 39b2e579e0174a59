import { Check, X } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { FormDialog } from "@/components/FormDialog";
import { KeyButton } from "@/components/KeyButton";
import layout from "@/components/Sheet.module.css";
import { dismissToast } from "@/components/Toast";
import { isBlank } from "@/domain/assignments/answer";
import type { Step, Work } from "./useWork";

const giveBackActions = {
  skip: { label: "Skip", shortcut: ".", title: "Give it back, and take the next one" },
  release: { label: "Release", shortcut: "/", title: "Give it back, and return to the queue" },
};

/** The buttons at the foot of an assignment: to give it back, or to claim, submit, pass or fail it. */
export function Actions({ work }: { work: Work }) {
  return (
    <div className={layout.actions}>
      <GiveBack work={work} ending="skip" />
      {work.claimState === "held" && <GiveBack work={work} ending="release" />}
      <span />
      <PrimaryActions work={work} />
    </div>
  );
}

function GiveBack({ work, ending }: { work: Work; ending: keyof typeof giveBackActions }) {
  const [asking, setAsking] = useState(false);
  const { label, ...button } = giveBackActions[ending];
  const giveBack = () => {
    setAsking(false);
    work.act({ ending });
  };
  return (
    <>
      <KeyButton variant="ghost" onPress={isBlank(work.draft.answer) ? giveBack : () => setAsking(true)} {...button}>
        {label}
      </KeyButton>
      {asking && (
        <FormDialog
          size="sm"
          title={`${label} and drop your draft?`}
          description="What you typed for this task will be gone."
          submitLabel={label}
          danger
          onSubmit={giveBack}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

/** The buttons that claim or complete an assignment, by the state of the claim. The likeliest has Ctrl+Enter. */
function PrimaryActions({ work: { assignment, draft, claimState, lastStep, isBusy, error, act } }: { work: Work }) {
  const does = (step: Step) => ({ busy: isBusy && lastStep?.ending === step.ending, onPress: () => act(step) });
  const main = { variant: "primary", shortcut: "Enter" } as const;
  const only = (label: string, step: Step) => (
    <KeyButton {...main} {...does(step)}>
      {label}
    </KeyButton>
  );
  const refused = error ? undefined : lastStep?.ending;

  switch (claimState) {
    case "available":
      return only("Claim", { claim: true });
    case "lapsed":
      return only(refused ? `Claim again and ${refused === "submit" ? "resubmit" : refused}` : "Claim again", {
        claim: true,
        ending: refused,
      });
    case "lost":
      return null;
  }
  if (assignment.kind === "subtask") {
    return only("Submit", { ending: "submit" });
  }
  const hasReason = Boolean(draft.answer.reason?.trim());
  return (
    <>
      <Fail
        {...(hasReason ? main : { shortcut: "Enter", shift: true })}
        {...does({ ending: "fail" })}
        asksFirst={hasReason && assignment.on_fail === "quarantine"}
      />
      <KeyButton icon={Check} {...(!hasReason && { ...main, shift: false })} {...does({ ending: "pass" })}>
        Pass
      </KeyButton>
    </>
  );
}

function Fail({ asksFirst, onPress, ...button }: ComponentProps<typeof KeyButton> & { asksFirst: boolean }) {
  const [asking, setAsking] = useState(false);
  const ask = () => {
    dismissToast(); // that of the last assignment
    setAsking(true);
  };
  const fail = () => {
    setAsking(false);
    onPress();
  };
  return (
    <>
      <KeyButton icon={X} onPress={asksFirst ? ask : fail} {...button}>
        Fail
      </KeyButton>
      {asking && (
        <FormDialog
          size="sm"
          title="Fail and quarantine this task?"
          description="It has no rework left, so it goes back to nobody. It is set aside until an owner retries it."
          submitLabel="Quarantine"
          danger
          onSubmit={fail}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
