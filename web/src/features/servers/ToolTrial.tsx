import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { Problem } from "@/api/problem";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Form, FormError } from "@/components/Form";
import { Textarea } from "@/components/Textarea";
import type { Endpoint } from "./endpoint";
import styles from "./ToolBrowser.module.css";

type Props = { endpoint: Endpoint; tool: Schemas["EndpointTool"]; blank: string };

export function ToolTrial({ endpoint, tool, blank }: Props) {
  const [text, setText] = useState(blank);
  const trial = useMutation({ mutationFn: () => call(endpoint.id, tool.name, text) });
  return (
    <Form className={styles.part} error={trial.error} onSubmit={trial.mutate}>
      <h3>Try it</h3>
      <Field label="Arguments" name="arguments" hideLabel>
        <Textarea mono rows={3} value={text} onValue={setText} />
      </Field>
      <div className={styles.line}>
        <Button type="submit" variant="primary" icon={Play} busy={trial.isPending}>
          Call tool
        </Button>
        {!tool.read_only && <span className="muted">This is a real call, and may change things.</span>}
      </div>
      <FormError />
      {trial.data && <Outcome trial={trial.data} />}
    </Form>
  );
}

/** Sends the arguments as they were typed, because parsing would round long numbers. */
function call(ref: string, tool: string, text: string) {
  try {
    JSON.parse(text);
  } catch (error) {
    throw Problem.invalid("arguments", `must be JSON: ${(error as SyntaxError).message}`);
  }
  return body(
    api.POST("/api/v1/endpoints/{ref}/tools/{tool}/try", {
      params: { path: { ref, tool } },
      body: {},
      bodySerializer: () => `{"arguments":${text}}`,
    }),
  );
}

const statuses = { ok: "OK", invalid: "Invalid arguments", error: "Error" };

function Outcome({ trial }: { trial: Schemas["ToolTrial"] }) {
  return (
    <section aria-label="Result" className={styles.part}>
      <div role="status" className={styles.line}>
        <Badge dot tone={trial.status === "ok" ? "success" : "danger"}>
          {statuses[trial.status]}
        </Badge>
        <span className="muted">{trial.latency_ms} ms</span>
      </div>
      <pre className={styles.text}>{trial.error || trial.result}</pre>
      {trial.images?.map(({ media_type, data }) => (
        <img key={data} className={styles.image} alt="From the tool" src={`data:${media_type};base64,${data}`} />
      ))}
    </section>
  );
}
