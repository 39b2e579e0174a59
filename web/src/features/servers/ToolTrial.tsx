import { Play } from "lucide-react";
import { useState } from "react";
import { body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { printJSON } from "@/api/json";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { parseObject } from "@/components/code/parseObject";
import { Field } from "@/components/Field";
import { Form, FormError } from "@/components/Form";
import { Textarea } from "@/components/Textarea";
import { skeleton } from "@/domain/tools/parameters";
import { TrialResult } from "@/domain/tools/TrialResult";
import { useRepeatQuestion } from "@/domain/tools/useRepeatQuestion";
import { type Endpoint, endpointsKey } from "./endpoint";
import styles from "./ToolBrowser.module.css";

/** Sends one real call of an endpoint's tool. */
export function ToolTrial({ endpoint, tool }: { endpoint: Endpoint; tool: Schemas["EndpointTool"] }) {
  const [text, setText] = useState(() => printJSON(skeleton(tool.parameters), 2));
  const trial = useChange(endpointsKey, (text: string) =>
    body(
      exactAPI.POST("/api/v1/endpoints/{ref}/tools/{tool}/try", {
        params: { path: { ref: endpoint.id, tool: tool.name } },
        body: { arguments: parseObject(text, "arguments") },
      }),
    ),
  );
  const { send, question } = useRepeatQuestion(trial, text, !tool.read_only);
  return (
    <Form className={styles.part} error={trial.error} onSubmit={send}>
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
      {trial.data && <TrialResult trial={trial.data} />}
      {question}
    </Form>
  );
}
