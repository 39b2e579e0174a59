import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plug } from "lucide-react";
import { useState } from "react";
import { asText, sameJSON } from "@/api/json";
import { Problem } from "@/api/problem";
import { endpointsQuery } from "@/api/queries";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { Select } from "@/components/Select";
import { Empty, Loaded } from "@/components/States";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { useHolder } from "@/domain/tools/holder";
import { PairRows } from "@/domain/tools/PairRows";
import { readPairs, writePairs } from "@/domain/tools/toolForm";
import { useProject } from "@/session/access";
import { type Endpoint, findEndpoint, isUsable, type ToolSelection } from "../bindings";
import type { BoundEndpoint } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { ToolScope } from "./ToolScope";

const approvals = [
  { value: "none", label: "No call waits" },
  { value: "writes", label: "Calls that write wait for a person" },
  { value: "all", label: "Every call waits for a person" },
] as const;

type Props = { bound?: BoundEndpoint; onApply: (bound: BoundEndpoint) => void; onClose: () => void };

/** Chooses an endpoint, and which of its tools may be called, with what approval and fixed arguments. */
export function BindingDialog({ bound, onApply, onClose }: Props) {
  const project = useProject();
  const { readOnly } = useEditing();
  const { hints } = useHolder();
  const endpoints = useQuery(endpointsQuery);
  const [ref, setRef] = useState(bound?.endpoint);
  const [tools, setTools] = useState(bound?.tools ?? "all");
  const [approval, setApproval] = useState(bound?.approval ?? "none");
  const [pairs, setPairs] = useState(() => readPairs(bound?.fixed ?? {}));
  const [error, setError] = useState<Error | null>(null);

  const usable = (endpoints.data ?? []).filter((endpoint) => isUsable(endpoint, project));
  const endpoint = ref === undefined ? usable[0] : findEndpoint(endpoints.data, ref);
  const name = endpoint?.name ?? ref;
  const options = usable.map(({ name, tool_count }) => ({
    value: name,
    label: `${name} (${count(tool_count, "tool")})`,
  }));

  // The server reads text as the JSON that it spells where a parameter needs that.
  const fixed = writePairs(pairs, (text, key) =>
    asText(bound?.fixed?.[key]) === text ? (bound?.fixed?.[key] ?? text) : text,
  );
  const unsaved = !sameJSON(
    { endpoint: ref ?? name, tools, approval, fixed: fixed ?? {} },
    {
      endpoint: usable[0]?.name,
      tools: "all",
      ...bound,
      approval: bound?.approval ?? "none",
      fixed: bound?.fixed ?? {},
    },
  );

  const swap = useValuePerChoice<string | undefined, ToolSelection>();
  function switchEndpoint(to: string, firstTool?: string) {
    const earlier = swap(tools, { from: name, to });
    setRef(to);
    if (firstTool !== undefined) {
      setTools([...new Set([...(Array.isArray(earlier) ? earlier : []), firstTool])]);
    } else {
      setTools(earlier ?? (Array.isArray(tools) ? [] : tools));
    }
  }

  function apply() {
    if (Array.isArray(tools) && tools.length === 0) {
      return setError(Problem.invalid("Tools", "choose at least one"));
    }
    if (name && !readOnly) {
      onApply({ endpoint: ref ?? name, tools, approval: approval === "none" ? undefined : approval, fixed });
    }
    onClose();
  }

  return (
    <FormDialog
      title="Tool Binding"
      submitLabel={readOnly ? "Done" : "Apply"}
      unsaved={unsaved}
      status={{ isPending: false, error }}
      onSubmit={apply}
      onClose={onClose}
    >
      <Loaded query={endpoints}>
        {() =>
          name === undefined ? (
            <Empty icon={Plug} title="No active endpoint">
              An admin adds endpoints, and switches them on, in <Link to="/servers">MCP Servers</Link>. Your draft is
              kept.
            </Empty>
          ) : (
            <fieldset disabled={readOnly} className={styles.dialogFields}>
              <Field label="Endpoint" hint={endpoint?.error}>
                <Select
                  value={name}
                  options={
                    usable.some((other) => other === endpoint)
                      ? options
                      : [{ value: name, label: `${name} (not available)` }, ...options]
                  }
                  onValue={(chosen) => switchEndpoint(chosen)}
                />
              </Field>
              {endpoint && (
                <ToolScope
                  key={endpoint.id}
                  endpoint={endpoint}
                  tools={tools}
                  onChange={setTools}
                  onOtherEndpoint={switchEndpoint}
                />
              )}
              <Field label="Approval" hint={ownRule(endpoint)}>
                <Select value={approval} options={approvals} onValue={setApproval} />
              </Field>
              <PairRows
                legend="Fixed arguments"
                noun="Argument"
                name="fixed"
                hint={hints.fixed}
                pairs={pairs}
                onChange={setPairs}
              />
            </fieldset>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

function ownRule(endpoint?: Endpoint): string | undefined {
  const held = { none: undefined, writes: "calls that write", all: "every call" }[endpoint?.approval ?? "none"];
  return held && `The endpoint itself holds ${held}, whatever is chosen here.`;
}
