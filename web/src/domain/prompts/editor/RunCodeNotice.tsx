import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useHolder } from "@/domain/tools/holder";
import { useProject } from "@/session/access";
import { type Endpoint, isUsable, runCode } from "../bindings";
import type { Binding } from "../document";
import { useEditing } from "./context";

type Props = { endpoints: Endpoint[]; onBind: (binding: Binding) => void };

/** Tells a document whose tools may be called from code that it cannot run any, and offers the binding for that. */
export function RunCodeNotice({ endpoints, onBind }: Props) {
  const project = useProject();
  const { readOnly } = useEditing();
  const { noun } = useHolder();
  const platform = endpoints.find((endpoint) => endpoint.kind === "platform" && isUsable(endpoint, project));
  const bind = platform && !readOnly && (
    <Button size="sm" onClick={() => onBind({ endpoints: [{ endpoint: platform.name, tools: [runCode] }] })}>
      Bind run_code
    </Button>
  );
  return (
    <Notice tone="warning" action={bind}>
      Calls from code need the tool run_code, which this {noun} does not bind.
      {!platform && " An admin must first switch on Platform Tools for this project."}
    </Notice>
  );
}
