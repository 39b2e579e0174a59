import { useQuery } from "@tanstack/react-query";
import { Copy, KeySquare } from "lucide-react";
import { useState } from "react";
import { tokensQuery } from "@/api/tokens";
import { Button } from "@/components/Button";
import { copy } from "@/components/CopyButton";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody, DialogCancel, DialogFooter } from "@/components/Dialog";
import { Field, FieldRow } from "@/components/Field";
import { freeName } from "@/components/freeName";
import { Notice } from "@/components/Notice";
import { optionsOf, Select } from "@/components/Select";
import { toast } from "@/components/Toast";
import { versionNumbers } from "@/domain/documents/versions/labels";
import { type ToolsetVersion, toolsetQuery } from "@/domain/toolsets/queries";
import { useAccess } from "@/session/access";
import styles from "../Toolsets.module.css";
import { clients } from "./clients";
import { type MadeToken, TokenDialog } from "./TokenDialog";

const placeholder = "YOUR_TOKEN";

function selectorsOf({ labels, version }: ToolsetVersion) {
  return [
    { value: "latest", label: "Always the latest" },
    ...Object.entries(labels).map(([label, at]) => ({ value: label, label: `The label ${label}, now version ${at}` })),
    ...versionNumbers(version, 1).map((number) => ({ value: String(number), label: `Version ${number}` })),
  ];
}

/** Writes the lines that connect a client to a toolset, and makes the token that goes in them. */
export function ConnectDialog({ latest, onClose }: { latest: ToolsetVersion; onClose: () => void }) {
  const { project, canEdit } = useAccess();
  const [client, setClient] = useState<keyof typeof clients>("claudeCode");
  const [selector, setSelector] = useState("latest");
  const [asking, setAsking] = useState(false);
  const [made, setMade] = useState<MadeToken>();
  const toolset = selector === "latest" ? latest.name : `${latest.name}@${selector}`;
  const chosen = useQuery(toolsetQuery(project, toolset));
  const { data: tokens = [] } = useQuery({ ...tokensQuery, enabled: canEdit });
  const variables = chosen.data?.variables ?? [];

  const { label, where, language, write } = clients[client];
  const credentials = made ? { token: made.token } : { token: placeholder, project };
  const code = write({ origin: location.origin, toolset, ...credentials });
  const create = canEdit && (
    <Button size="sm" variant="primary" icon={KeySquare} disabled={!chosen.data} onClick={() => setAsking(true)}>
      Create a token
    </Button>
  );
  return (
    <Dialog size="lg" title="Connect a client" onClose={onClose}>
      <DialogBody>
        <FieldRow>
          <Field label="Client">
            <Select value={client} options={optionsOf(clients)} onValue={setClient} />
          </Field>
          <Field label="Version" error={chosen.error?.message}>
            <Select value={selector} options={selectorsOf(latest)} disabled={Boolean(made)} onValue={setSelector} />
          </Field>
        </FieldRow>
        {made ? (
          <Notice tone="success" title={`The token ${made.name} is in the lines below`}>
            Copy them now, as it is not shown again, and keep them out of version control. It reaches only {toolset}.
          </Notice>
        ) : (
          <Notice action={create}>
            {placeholder} stands for a token with the role runner
            {variables.length > 0 && `, which must have a value for ${variables.join(", ")}`}.
            {!canEdit && " An owner of this project can make one."}
          </Notice>
        )}
        <p>{where}</p>
        <CodeBlock unfolded language={language} className={styles.lines} code={code} />
      </DialogBody>
      <DialogFooter>
        <DialogCancel>Done</DialogCancel>
        <Button variant={made && "primary"} icon={Copy} onClick={async () => (await copy(code)) && toast("Copied.")}>
          Copy the lines
        </Button>
      </DialogFooter>
      {asking && (
        <TokenDialog
          toolset={`${latest.name}@${selector}`}
          variables={variables}
          suggestedName={freeName(`${label} on ${latest.name}`, tokens)}
          onMade={setMade}
          onClose={() => setAsking(false)}
        />
      )}
    </Dialog>
  );
}
