import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plug } from "lucide-react";
import { useMemo, useState } from "react";
import type { Schemas } from "@/api/client";
import { asText } from "@/api/json";
import { Problem } from "@/api/problem";
import { endpointsQuery, endpointToolsQuery } from "@/api/queries";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { count } from "@/components/format";
import { Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { Empty, Loaded } from "@/components/States";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { PairRows } from "@/domain/tools/PairRows";
import { readPairs, writePairs } from "@/domain/tools/toolForm";
import { useProject } from "@/session/access";
import type { BoundEndpoint } from "../document";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { ToolPicker } from "./ToolPicker";

type Endpoint = Schemas["Endpoint"];

/** Finds the endpoint that a binding names, by name or by id. */
export function findEndpoint(endpoints: Endpoint[] | undefined, ref: string): Endpoint | undefined {
  return endpoints?.find(({ id, name }) => name === ref || id === ref);
}

const scopes = [
  { value: "all", label: "All tools" },
  { value: "read_only", label: "Read-only tools" },
  { value: "some", label: "Specific tools" },
] as const;

const approvals = [
  { value: "none", label: "No call waits" },
  { value: "writes", label: "Calls that write wait for a person" },
  { value: "all", label: "Every call waits for a person" },
] as const;

type Props = { bound?: BoundEndpoint; onApply: (bound: BoundEndpoint) => void; onClose: () => void };

/** Chooses an endpoint, and which of its tools the model may call with what approval and fixed arguments. */
export function BindingDialog({ bound, onApply, onClose }: Props) {
  const project = useProject();
  const { readOnly } = useEditing();
  const endpoints = useQuery(endpointsQuery);
  const [ref, setRef] = useState(bound?.endpoint);
  const [tools, setTools] = useState(bound?.tools ?? "all");
  const [approval, setApproval] = useState(bound?.approval ?? "none");
  const [pairs, setPairs] = useState(() => readPairs(bound?.fixed ?? {}));
  const [error, setError] = useState<Error | null>(null);

  const isOpenToProject = ({ projects = [] }: Endpoint) => projects.length === 0 || projects.includes(project);
  const usable = (endpoints.data ?? []).filter((endpoint) => endpoint.active && isOpenToProject(endpoint));
  const endpoint = ref === undefined ? usable[0] : findEndpoint(endpoints.data, ref);
  const name = endpoint?.name ?? ref;
  const options = usable.map(({ name, tool_count }) => ({
    value: name,
    label: `${name} (${count(tool_count, "tool")})`,
  }));

  function apply() {
    if (Array.isArray(tools) && tools.length === 0) {
      return setError(Problem.invalid("Tools", "choose at least one"));
    }
    // The server reads text as the JSON that it spells where a parameter needs that.
    const fixed = writePairs(pairs, (text, key) =>
      asText(bound?.fixed?.[key]) === text ? (bound?.fixed?.[key] ?? text) : text,
    );
    if (name && !readOnly) {
      onApply({ endpoint: ref ?? name, tools, approval: approval === "none" ? undefined : approval, fixed });
    }
    onClose();
  }

  return (
    <FormDialog
      title="Tool Binding"
      submitLabel={readOnly ? "Done" : "Apply"}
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
                  onValue={(chosen) => {
                    setRef(chosen);
                    setTools(Array.isArray(tools) ? [] : tools);
                  }}
                />
              </Field>
              {endpoint && <ToolScope key={endpoint.id} endpoint={endpoint} tools={tools} onChange={setTools} />}
              <Field label="Approval" hint={ownRule(endpoint)}>
                <Select value={approval} options={approvals} onValue={setApproval} />
              </Field>
              <PairRows
                legend="Fixed arguments"
                noun="Argument"
                name="fixed"
                hint="The model neither sees nor sets these. A value may hold {{variables}}."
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

type Tools = NonNullable<BoundEndpoint["tools"]>;

function ToolScope({
  endpoint,
  tools,
  onChange,
}: {
  endpoint: Endpoint;
  tools: Tools;
  onChange: (tools: Tools) => void;
}) {
  const query = useQuery(endpointToolsQuery(endpoint.id));
  const [chosenBefore] = useState(Array.isArray(tools) ? tools : []);
  // A tool that the endpoint has dropped is listed too, or it could not be unchosen.
  const pickable = useMemo(() => {
    const offered = new Set(query.data?.map(({ name }) => name));
    const dropped = chosenBefore.filter((name) => !offered.has(name));
    return [
      ...dropped.map((name) => ({ name, description: "The endpoint no longer has this tool." })),
      ...(query.data ?? []),
    ];
  }, [query.data, chosenBefore]);
  const offered = query.data?.filter(({ read_only }) => read_only || tools === "all").length;
  const scope = Array.isArray(tools) ? "some" : tools;
  const swap = useValuePerChoice<typeof scope, Tools>();

  return (
    <div className={styles.choice}>
      <Segmented
        label="Tools"
        value={scope}
        options={scopes}
        onValue={(to) => onChange(swap(tools, { from: scope, to }) ?? (to === "some" ? [] : to))}
      />
      {Array.isArray(tools) ? (
        <Loaded query={query}>{() => <ToolPicker tools={pickable} chosen={tools} onChange={onChange} />}</Loaded>
      ) : (
        <p className={styles.hint}>
          {offered !== undefined && `${count(offered, "tool")} now. `}Those that a refresh discovers are added.
        </p>
      )}
    </div>
  );
}
