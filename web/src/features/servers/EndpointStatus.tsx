import { useChange } from "@/api/useChange";
import { Badge } from "@/components/Badge";
import { Switch } from "@/components/Switch";
import { toastError } from "@/components/Toast";
import { useAccess } from "@/shell/access";
import { awaitsSignIn, type Endpoint, endpointsKey, patchEndpoint } from "./endpoint";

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
    return (
      <Badge dot tone="danger">
        Unavailable
      </Badge>
    );
  }
  return (
    <Badge dot tone="success">
      Ready
    </Badge>
  );
}

export function ActiveSwitch({ endpoint, hideLabel }: { endpoint: Endpoint; hideLabel?: boolean }) {
  const { admin } = useAccess();
  const change = useChange(endpointsKey, (active: boolean) => patchEndpoint(endpoint, { active }));
  return (
    <Switch
      label="Active"
      hideLabel={hideLabel}
      disabled={!admin}
      checked={change.isPending ? change.variables : endpoint.active}
      onChecked={(active) => change.mutate(active, { onError: toastError })}
    />
  );
}
