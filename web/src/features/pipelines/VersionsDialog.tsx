import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { Field, FieldRow } from "@/components/Field";
import { Select } from "@/components/Select";
import { Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { useProject } from "@/session/access";
import { DocumentDiff } from "../drafts/DocumentDiff";
import { standaloneOf } from "../drafts/standalone";
import { toYAML } from "../drafts/yaml";
import { useBuilding } from "./context";
import type { Pipeline } from "./document";
import { pipelineQuery } from "./queries";
import type { Origin } from "./usePipelineDraft";

type Props = { latest: Origin; onClose: () => void };

/** Shows any version, whole or as its changes from another. */
export function VersionsDialog({ latest, onClose }: Props) {
  const project = useProject();
  const { edit, open, readOnly } = useBuilding();
  const [version, setVersion] = useState(latest.version);
  const [against = Math.max(1, version - 1), setAgainst] = useState<number>();
  const chosen = useQuery(pipelineQuery(project, `${latest.id}@${version}`));
  const other = useQuery(pipelineQuery(project, `${latest.id}@${against}`));
  const options = (label: (n: number) => string) =>
    Array.from({ length: latest.version }, (_, i) => latest.version - i).map((n) => ({
      value: `${n}`,
      label: label(n),
    }));

  function restore(document: Pipeline) {
    edit(() => document);
    open({});
    onClose();
  }

  return (
    <Dialog size="lg" title="Versions" onClose={onClose}>
      <DialogBody>
        <FieldRow>
          <Field label="Version" hint={chosen.data && <Time at={chosen.data.created_at} />}>
            <Select
              value={`${version}`}
              options={options((n) => `Version ${n}`)}
              onValue={(n) => {
                setVersion(Number(n));
                setAgainst(undefined);
              }}
            />
          </Field>
          <Field label="Show">
            <Select
              value={`${against}`}
              options={options((n) => (n === version ? "Whole document" : `Changes from v${n}`))}
              onValue={(n) => setAgainst(Number(n))}
            />
          </Field>
        </FieldRow>
        <Loaded query={chosen}>
          {(shown) =>
            against === version ? (
              <CodeBlock unfolded language="text" code={toYAML(standaloneOf(shown))} />
            ) : (
              <Loaded query={other}>
                {(before) => <DocumentDiff before={standaloneOf(before)} after={standaloneOf(shown)} />}
              </Loaded>
            )
          }
        </Loaded>
      </DialogBody>
      {!readOnly && version < latest.version && (
        <DialogFooter>
          <Button disabled={!chosen.data} onClick={() => chosen.data && restore(standaloneOf(chosen.data))}>
            Replace the draft with version {version}
          </Button>
        </DialogFooter>
      )}
    </Dialog>
  );
}
