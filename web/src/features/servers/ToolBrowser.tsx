import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useVirtualizer } from "@tanstack/react-virtual";
import { Wrench } from "lucide-react";
import { useRef, useState } from "react";
import type { Schemas } from "@/api/client";
import { endpointToolsQuery } from "@/api/queries";
import { matching } from "@/components/filters/search";
import { SearchInput } from "@/components/Input";
import { Empty, Loaded } from "@/components/States";
import type { Endpoint } from "./endpoint";
import styles from "./ToolBrowser.module.css";
import { ToolDetail } from "./ToolDetail";

type Tool = Schemas["EndpointTool"];

const rowHeight = 52;

/** Lists an endpoint's tools, beside the chosen one or else the first. */
export function ToolBrowser({ endpoint, chosen }: { endpoint: Endpoint; chosen?: string }) {
  const tools = useQuery(endpointToolsQuery(endpoint.id));
  return (
    <Loaded query={tools}>
      {(tools) => {
        const tool = tools.find(({ name }) => name === chosen) ?? tools[0];
        return tool ? (
          <>
            <ToolList tools={tools} current={tool} />
            <ToolDetail key={tool.name} endpoint={endpoint} tool={tool} />
          </>
        ) : (
          <Empty icon={Wrench} title="No tools are known">
            Test connection says whether the endpoint answers, and Refresh tools asks it again.
          </Empty>
        );
      }}
    </Loaded>
  );
}

function ToolList({ tools, current }: { tools: Tool[]; current: Tool }) {
  const [search, setSearch] = useState("");
  const found = matching(tools, search, ({ name, description }) => `${name} ${description}`);
  const scroller = useRef<HTMLElement>(null);
  const rows = useVirtualizer({
    count: found.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    initialOffset: () => Math.max(0, tools.indexOf(current) - 3) * rowHeight,
    overscan: 10,
  });
  return (
    <div className={styles.list}>
      <SearchInput label="Search tools" className={styles.search} value={search} onValue={setSearch} />
      <nav ref={scroller} aria-label="Discovered tools">
        {found.length === 0 && <p className="muted">No tool matches.</p>}
        <div style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const { name, description } = found[index] as Tool;
            return (
              <Link
                key={name}
                to="."
                search={{ tool: name }}
                replace
                aria-current={name === current.name || undefined}
                style={{ top: start, height: rowHeight - 2 }}
              >
                <code className="truncate">{name}</code>
                <span className="truncate">{description}</span>
              </Link>
            );
          })}
        </div>
      </nav>
    </div>
  );
}
