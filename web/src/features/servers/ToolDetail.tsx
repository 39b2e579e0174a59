import type { Schemas } from "@/api/client";
import { printJSON } from "@/api/json";
import { useChange } from "@/api/useChange";
import { Badge } from "@/components/Badge";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Disclosure } from "@/components/Disclosure";
import { Switch } from "@/components/Switch";
import { toastError } from "@/components/Toast";
import { useAccess } from "@/session/access";
import { type Endpoint, endpointsKey, patchEndpoint } from "./endpoint";
import { type Parameter, parametersOf } from "./parameters";
import styles from "./ToolBrowser.module.css";
import { ToolTrial } from "./ToolTrial";

type Props = { endpoint: Endpoint; tool: Schemas["EndpointTool"] };

export function ToolDetail({ endpoint, tool }: Props) {
  const { admin } = useAccess();
  const parameters = parametersOf(tool.parameters);
  return (
    <article className={styles.detail} aria-label={tool.name}>
      <header>
        <h2>{tool.name}</h2>
        <Badge tone={tool.read_only ? "neutral" : "warning"}>{tool.read_only ? "Reads" : "Writes"}</Badge>
        {admin && endpoint.source !== "config" && <ReadOnlySwitch endpoint={endpoint} tool={tool} />}
        {tool.description && <p>{tool.description}</p>}
      </header>
      <section className={styles.part}>
        <h3>Parameters</h3>
        {parameters.length > 0 ? <Parameters parameters={parameters} /> : <p className="muted">None are listed.</p>}
        <Disclosure summary="JSON Schema">
          <CodeBlock unfolded code={printJSON(tool.parameters)} />
        </Disclosure>
      </section>
      {admin && <ToolTrial endpoint={endpoint} tool={tool} />}
    </article>
  );
}

function Parameters({ parameters }: { parameters: Parameter[] }) {
  return (
    <ul className={styles.parameters}>
      {parameters.map(({ name, type, required, description }) => (
        <li key={name}>
          <code>{name}</code>
          {type}
          {required && <span className={styles.required}>required</span>}
          {description && <p>{description}</p>}
        </li>
      ))}
    </ul>
  );
}

/** Overrides what discovery found, which decides whether a call is retried and whether it needs approval. */
function ReadOnlySwitch({ endpoint, tool }: Props) {
  const override = useChange(endpointsKey, (readOnly: boolean) =>
    patchEndpoint(endpoint, { read_only: { ...endpoint.read_only, [tool.name]: readOnly } }),
  );
  return (
    <Switch
      label="Read-only"
      checked={override.isPending ? override.variables : tool.read_only}
      onChecked={(readOnly) => override.mutate(readOnly, { onError: toastError })}
    />
  );
}
