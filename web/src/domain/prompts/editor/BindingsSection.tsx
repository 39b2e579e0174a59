import { useQuery } from "@tanstack/react-query";
import { Plug, Plus } from "lucide-react";
import { memo, useState } from "react";
import { endpointsQuery } from "@/api/queries";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { count, facts } from "@/components/format";
import { type Binding, type BoundEndpoint, unlessEmpty } from "../document";
import { BindingDialog, findEndpoint } from "./BindingDialog";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { EditorSection } from "./EditorSection";
import { RoundsField } from "./RoundsField";
import { Row } from "./Row";

/** A binding, and an endpoint in it. Either is past the end for a new one. */
type Position = { binding: number; endpoint: number };

/** Puts an endpoint at a position, or removes the one there. A binding is removed with its last endpoint. */
function withEndpoint(bindings: Binding[], position: Position, bound?: BoundEndpoint): Binding[] | undefined {
  const binding = bindings[position.binding] ?? { endpoints: [] };
  const endpoints = binding.endpoints.toSpliced(position.endpoint, 1, ...(bound ? [bound] : []));
  return unlessEmpty(
    bindings.toSpliced(position.binding, 1, ...(endpoints.length > 0 ? [{ ...binding, endpoints }] : [])),
  );
}

/** The prompt's bindings, each with its endpoints and its limit of rounds. */
export const BindingsSection = memo(function BindingsSection({ bindings = [] }: { bindings?: Binding[] }) {
  const { set, readOnly } = useEditing();
  const [open, setOpen] = useState<Position>();
  const add = (
    <Button size="sm" variant="ghost" icon={Plus} onClick={() => setOpen({ binding: bindings.length, endpoint: 0 })}>
      Add Binding
    </Button>
  );
  return (
    <EditorSection
      title="Tool Bindings"
      action={add}
      detail={bindings.length === 0 && (readOnly ? "None" : "MCP and API tools")}
    >
      {bindings.map((binding, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a binding is known only by its position
        <div key={i} className={styles.card}>
          <ul className={styles.rows}>
            {binding.endpoints.map((bound, j) => (
              <EndpointRow
                // biome-ignore lint/suspicious/noArrayIndexKey: one endpoint may be bound twice, for different tools
                key={j}
                bound={bound}
                path={`bindings[${i}].endpoints[${j}]`}
                onOpen={() => setOpen({ binding: i, endpoint: j })}
                onRemove={() => set({ bindings: withEndpoint(bindings, { binding: i, endpoint: j }) })}
              />
            ))}
          </ul>
          <fieldset disabled={readOnly} className={styles.cardFoot}>
            {!readOnly && (
              <Button
                size="sm"
                variant="ghost"
                icon={Plus}
                onClick={() => setOpen({ binding: i, endpoint: binding.endpoints.length })}
              >
                Add endpoint
              </Button>
            )}
            <RoundsField
              name={`bindings[${i}].max_tool_rounds`}
              value={binding.max_tool_rounds}
              onChange={(max_tool_rounds) => set({ bindings: bindings.with(i, { ...binding, max_tool_rounds }) })}
            />
          </fieldset>
        </div>
      ))}
      {open && (
        <BindingDialog
          bound={bindings[open.binding]?.endpoints[open.endpoint]}
          onApply={(bound) => set({ bindings: withEndpoint(bindings, open, bound) })}
          onClose={() => setOpen(undefined)}
        />
      )}
    </EditorSection>
  );
});

type RowProps = { bound: BoundEndpoint; path: string; onOpen: () => void; onRemove: () => void };

function EndpointRow({ bound, ...row }: RowProps) {
  const { data: endpoints } = useQuery(endpointsQuery);
  const endpoint = findEndpoint(endpoints, bound.endpoint);
  const { tools, approval = "none", fixed = {} } = bound;

  const badges = (
    <>
      {approval !== "none" && <Badge tone="warning">Approval</Badge>}
      {endpoints && !endpoint?.active && <Badge tone="danger">{endpoint ? "Switched off" : "Not found"}</Badge>}
    </>
  );
  const description = facts(describeTools(tools), ...Object.keys(fixed).map((name) => `${name} is fixed`));
  return <Row icon={Plug} name={endpoint?.name ?? bound.endpoint} description={description} badges={badges} {...row} />;
}

function describeTools(tools: BoundEndpoint["tools"]): string {
  if (Array.isArray(tools)) {
    return count(tools.length, "tool");
  }
  return tools === "read_only" ? "Read-only tools" : "All tools";
}
