import { useQueryClient } from "@tanstack/react-query";
import { LogIn, Pencil, PlugZap, RefreshCw } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Button, IconButton } from "@/components/Button";
import { DeleteButton } from "@/components/DeleteButton";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { DialogButton } from "@/components/DialogButton";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { NoAction } from "@/components/Table";
import { toast, toastError } from "@/components/Toast";
import { describeChange } from "@/domain/changes/format";
import { EndpointDialog } from "./EndpointDialog";
import { at, type Endpoint, endpointsKey } from "./endpoint";
import { useAfterSave, useSignIn } from "./SignIn";
import { AllUses } from "./Uses";

type Props = { endpoint: Endpoint };

/** Edit, Test connection, Refresh tools and Delete, as far as the endpoint's source allows them. */
export function EndpointActions({ endpoint, onDeleted }: Props & { onDeleted?: () => void }) {
  const afterSave = useAfterSave("Saved");
  // One that has left the config file stays, switched off, until it is deleted here.
  const hasLeftConfig = endpoint.source === "config" && !endpoint.active;
  const deletable = endpoint.source === "api" || hasLeftConfig;
  return (
    <>
      {endpoint.source !== "config" && (
        <DialogButton iconOnly label="Edit" icon={Pencil}>
          {(close) => <EndpointDialog endpoint={endpoint} onSaved={afterSave} onClose={close} />}
        </DialogButton>
      )}
      <TestButton endpoint={endpoint} />
      <RefreshButton endpoint={endpoint} />
      {deletable ? (
        <DeleteButton
          what={endpoint.name}
          consequence="Its tools and its stored credentials are removed. Past runs are kept."
          stale={endpointsKey}
          remove={() => api.DELETE("/api/v1/endpoints/{ref}", at(endpoint.id))}
          onDeleted={onDeleted}
        >
          <AllUses endpoint={endpoint} />
        </DeleteButton>
      ) : (
        <NoAction />
      )}
    </>
  );
}

export function ConnectButton({ endpoint }: Props) {
  const signIn = useSignIn();
  return (
    <Button size="sm" icon={LogIn} onClick={() => signIn(endpoint)}>
      Connect
    </Button>
  );
}

function describeRefresh({ name, tool_count, latest_change: change }: Endpoint, isNew: boolean): string {
  if (change?.status === "held") {
    return `A change of ${name} is held: ${describeChange(change)}.`;
  }
  return `${name} has ${count(tool_count, "tool")}${change && isNew ? `: ${describeChange(change)}` : ""}.`;
}

function RefreshButton({ endpoint }: Props) {
  const client = useQueryClient();
  function onError(error: Error) {
    toastError(error);
    void client.invalidateQueries({ queryKey: endpointsKey }); // it is now the endpoint's last failure
  }
  const refresh = useChange(
    endpointsKey,
    async () => {
      const after = await body(api.POST("/api/v1/endpoints/{ref}/refresh", at(endpoint.id)));
      return describeRefresh(after, after.latest_change?.id !== endpoint.latest_change?.id);
    },
    toast,
  );
  return (
    <IconButton
      size="sm"
      label="Refresh tools"
      icon={RefreshCw}
      busy={refresh.isPending}
      onClick={() => refresh.mutate(undefined, { onError })}
    />
  );
}

const stageFailures: Record<NonNullable<Schemas["EndpointDiagnosis"]["stage"]>, string> = {
  address: "The server could not be reached",
  tls: "The secure connection failed",
  sign_in: "The server did not let Toolroom in",
  protocol: "The server's answer was not understood",
  discovery: "The tools could not be listed",
  sandbox: "The sandbox is unavailable",
};

function TestButton({ endpoint }: Props) {
  const test = useChange(
    endpointsKey,
    () => body(api.POST("/api/v1/endpoints/{ref}/test", at(endpoint.id))),
    ({ ok, message, tool_count, latency_ms }) =>
      ok && toast(`${message} (${count(tool_count, "tool")}, ${latency_ms} ms)`),
  );
  const { stage, message = "", hint } = test.data ?? {};
  return (
    <>
      <IconButton
        size="sm"
        label="Test connection"
        icon={PlugZap}
        busy={test.isPending}
        onClick={() => test.mutate(undefined, { onError: toastError })}
      />
      {stage && (
        <Dialog title={`The test of ${endpoint.name} failed`} onClose={test.reset}>
          <DialogBody>
            <Notice tone="danger" title={stageFailures[stage]}>
              {sentence(message)}
            </Notice>
            {hint && (
              <p>
                <strong>What to try:</strong> {hint}
              </p>
            )}
          </DialogBody>
          <DialogFooter>
            <Button onClick={test.reset}>Done</Button>
          </DialogFooter>
        </Dialog>
      )}
    </>
  );
}
