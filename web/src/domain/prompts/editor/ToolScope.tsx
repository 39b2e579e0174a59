import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { endpointToolsQuery } from "@/api/queries";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Segmented } from "@/components/Segmented";
import { Loaded } from "@/components/States";
import { useValuePerChoice } from "@/components/useValuePerChoice";
import { useHolder } from "@/domain/tools/holder";
import { useProject } from "@/session/access";
import { type Endpoint, type EndpointTool, isUsable, resolveList, selectTools, type ToolSelection } from "../bindings";
import { describeTokens, sizeOf } from "../toolCost";
import styles from "./Editor.module.css";
import { ToolPicker } from "./ToolPicker";
import { useToolSearch } from "./useToolSearch";

const scopes = [
  { value: "all", label: "All tools" },
  { value: "read_only", label: "Read-only tools" },
  { value: "some", label: "Specific tools" },
] as const;

type Props = {
  endpoint: Endpoint;
  tools: ToolSelection;
  onChange: (tools: ToolSelection) => void;
  /** Gets a tool of another endpoint, which was chosen from the results of a search. */
  onOtherEndpoint: (endpoint: string, tool: string) => void;
};

/** Chooses all of an endpoint's tools, its read-only ones, or some by name and by pattern. */
export function ToolScope(props: Props) {
  const { endpoint, tools, onChange } = props;
  const { hasModel } = useHolder();
  const query = useQuery(endpointToolsQuery(endpoint.id));
  const size = useMemo(() => query.data && sizeOf(selectTools(query.data, tools)), [query.data, tools]);
  const tokens = hasModel && size && size.tools > 0 && describeTokens(size.tokens);
  const scope = Array.isArray(tools) ? "some" : tools;
  const swap = useValuePerChoice<typeof scope, ToolSelection>();

  return (
    <div className={styles.choice}>
      <Segmented
        label="Tools"
        value={scope}
        options={scopes}
        onValue={(to) => onChange(swap(tools, { from: scope, to }) ?? (to === "some" ? [] : to))}
      />
      {Array.isArray(tools) ? (
        <>
          <Loaded query={query}>
            {(available) => <SpecificTools {...props} tools={tools} available={available} />}
          </Loaded>
          {tokens && <p className={styles.hint}>The chosen tools take {tokens}.</p>}
        </>
      ) : (
        <p className={styles.hint}>
          {size && `${count(size.tools, "tool")} now${tokens ? `, of ${tokens}` : ""}. `}
          Those that a refresh discovers are added.
        </p>
      )}
    </div>
  );
}

/** Past the best few, a ranking has little to do with the search. Tools that hold its words are listed all the same. */
const rankedTools = 20;
const rankedOfAllEndpoints = 5;

type SpecificProps = Omit<Props, "tools"> & { tools: string[]; available: EndpointTool[] };

function SpecificTools({ endpoint, tools, available, onChange, onOtherEndpoint }: SpecificProps) {
  const [search, setSearch] = useState("");
  const [chosenBefore] = useState(tools);
  const gone = useMemo(() => {
    const { missing } = resolveList(chosenBefore, available);
    return missing.map((name) => ({ name, description: "The endpoint no longer has this tool." }));
  }, [chosenBefore, available]);
  const enabled = isUsable(endpoint, useProject());
  const here = useToolSearch(search, { endpoint: endpoint.id, limit: rankedTools, enabled });
  // Going to another endpoint leaves this one's list, so that is offered only while the list is empty.
  const everywhere = useToolSearch(search, { limit: rankedOfAllEndpoints, enabled: tools.length === 0 });
  const elsewhere = everywhere.found?.filter((tool) => tool.endpoint !== endpoint.name) ?? [];

  return (
    <>
      <ToolPicker
        takesPatterns
        tools={available}
        gone={gone}
        chosen={tools}
        onChange={onChange}
        search={search}
        onSearch={setSearch}
        ranked={here.found}
        isSearching={here.isPending}
      />
      {here.error && (
        <p role="status" className={styles.lacking}>
          The search failed, so these are only the tools that hold your words. {here.error.message}
        </p>
      )}
      {elsewhere.length > 0 && (
        <div className={styles.elsewhere}>
          <span className={styles.hint}>In other endpoints:</span>
          {elsewhere.map(({ endpoint, name, description }) => (
            <Button
              key={`${endpoint}/${name}`}
              size="sm"
              title={description}
              onClick={() => onOtherEndpoint(endpoint, name)}
            >
              <span className="truncate">
                {endpoint}: {name}
              </span>
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
