import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { printJSON } from "@/api/json";
import { Button } from "@/components/Button";
import { parseObject } from "@/components/code/parseObject";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { Textarea } from "@/components/Textarea";
import { useProject } from "@/session/access";
import { skeleton, writeShape } from "./parameters";
import styles from "./Tools.module.css";
import { TrialResult } from "./TrialResult";
import type { Tool, ToolForm } from "./toolForm";
import { useRepeatQuestion } from "./useRepeatQuestion";

/** Sends one real call of a tool that need not be saved. */
export function ToolTrial({ form, read }: { form: ToolForm; read: () => Tool }) {
  const project = useProject();
  const [typed, setTyped] = useState<string>();
  const text = typed ?? printJSON(skeleton(writeShape(form.parameters)), 2);
  const trial = useMutation({
    mutationFn: async (_call: string) =>
      body(
        exactAPI.POST("/api/v1/tool-trials", {
          params: { query: { project } },
          body: { tool: read(), arguments: parseObject(text, "arguments") },
        }),
      ),
  });
  const isReadOnly = form.readOnly ?? form.request?.method === "get";
  const { send, question } = useRepeatQuestion(trial, JSON.stringify([form.request, text]), !isReadOnly);
  return (
    <div className={styles.trial}>
      <Field label="Test arguments" hint="Test sends a real request.">
        <Textarea mono value={text} onValue={setTyped} />
      </Field>
      <Button icon={Play} className={styles.add} busy={trial.isPending} onClick={send}>
        Test
      </Button>
      {trial.error && <Notice tone="danger">{trial.error.message}</Notice>}
      {trial.data && <TrialResult trial={trial.data} />}
      {question}
    </div>
  );
}
