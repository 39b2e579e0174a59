import { CheckCheck, Square } from "lucide-react";
import { api } from "@/api/client";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { DialogButton } from "@/components/DialogButton";
import { toastError } from "@/components/Toast";
import { ControlButtons } from "@/domain/batches/ControlButtons";
import { type Controls, checkKind } from "@/domain/batches/kind";
import { type Check, hasEnded, retryCheck } from "@/domain/suites/checks/queries";
import { useProject } from "@/session/access";
import { AcceptDialog } from "./AcceptDialog";

/** What an owner can do to a check as it stands. */
export function CheckActions({ check }: { check: Check }) {
  const project = useProject();
  const params = { path: { id: check.id }, query: { project } };
  const controls: Controls = {
    stale: ["suite-checks"],
    pause: () => api.POST("/api/v1/suite-checks/{id}/pause", { params }),
    resume: (body) => api.POST("/api/v1/suite-checks/{id}/resume", { params, body }),
    retry: () => retryCheck(project, check.id),
    save: (body) => api.PATCH("/api/v1/suite-checks/{id}", { params, body }),
  };
  const cancel = useChange(controls.stale, () => api.POST("/api/v1/suite-checks/{id}/cancel", { params }));
  const hasFreshResults = check.tools === "live" && check.passed_cases > 0;
  const hasNewBehaviour = check.failed_cases > 0 || hasFreshResults;
  return (
    <>
      <ControlButtons batch={check} kind={checkKind} controls={controls} />
      {!hasEnded(check) && (
        <Button icon={Square} busy={cancel.isPending} onClick={() => cancel.mutate(undefined, { onError: toastError })}>
          Cancel
        </Button>
      )}
      {hasEnded(check) && hasNewBehaviour && check.suite_version > 0 && (
        <DialogButton label="Accept new behaviour" icon={CheckCheck}>
          {(close) => <AcceptDialog check={check} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}
