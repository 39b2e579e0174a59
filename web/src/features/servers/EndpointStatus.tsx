import { useState } from "react";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { Badge } from "@/components/Badge";
import { Switch } from "@/components/Switch";
import { toastError } from "@/components/Toast";
import { useAccess } from "@/session/access";
import { awaitsSignIn, type Endpoint, endpointsKey, failures, patchEndpoint } from "./endpoint";
import { CutOffDialog, cutOffBy, type Use } from "./Uses";

export function EndpointStatus({ endpoint }: { endpoint: Endpoint }) {
  if (!endpoint.active) {
    return <Badge dot>Off</Badge>;
  }
  if (awaitsSignIn(endpoint)) {
    return (
      <Badge dot tone="warning">
        Needs sign-in
      </Badge>
    );
  }
  if (endpoint.error || endpoint.auth.needs_login) {
    const { kind, tool_count, failed_in, auth, error } = endpoint;
    // A sandbox that cannot be discovered keeps the tools that it had, but no run may use them.
    const isSandboxDown = kind === "platform" && failed_in === "discovery";
    const usable = tool_count > 0 && !auth.needs_login && !isSandboxDown;
    return (
      <Badge dot tone="danger" title={sentence(error)}>
        {failed_in && usable ? failures[failed_in].label : "Unavailable"}
      </Badge>
    );
  }
  return (
    <Badge dot tone="success">
      Ready
    </Badge>
  );
}

/** Switches an endpoint on or off. Before it switches one off, it names what binds it. */
export function ActiveSwitch({ endpoint, hideLabel }: { endpoint: Endpoint; hideLabel?: boolean }) {
  const { admin } = useAccess();
  const [cutOff, setCutOff] = useState<Use[]>([]);
  const change = useChange(endpointsKey, async ({ active, confirmed }: { active: boolean; confirmed?: boolean }) => {
    const uses = confirmed ? [] : await cutOffBy(endpoint, { active });
    setCutOff(uses);
    return uses.length === 0 && patchEndpoint(endpoint, { active });
  });
  return (
    <>
      <Switch
        label="Active"
        hideLabel={hideLabel}
        disabled={!admin}
        checked={change.isPending ? change.variables.active : endpoint.active}
        onChecked={(active) => change.mutate({ active }, { onError: toastError })}
      />
      {cutOff.length > 0 && (
        <CutOffDialog
          title={`Switch ${endpoint.name} off?`}
          description="Until it is on again, new runs that bind it are refused, and the calls of runs in progress fail."
          submitLabel="Switch off"
          uses={cutOff}
          onSubmit={() => change.mutate({ active: false, confirmed: true }, { onError: toastError })}
          onClose={() => setCutOff([])}
        />
      )}
    </>
  );
}
