import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { memo, useState } from "react";
import { endpointsQuery } from "@/api/queries";
import { Button } from "@/components/Button";
import { bindsRunCode, changeBinding } from "../bindings";
import { type Binding, type BoundEndpoint, type PromptSetup, unlessEmpty } from "../document";
import { BindingCard } from "./BindingCard";
import { BindingDialog } from "./BindingDialog";
import { useEditing } from "./context";
import { EditorSection } from "./EditorSection";
import { RunCodeNotice } from "./RunCodeNotice";
import { useBindingCosts } from "./useBindingCosts";
import { useBoundTools } from "./useBoundTools";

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

type Props = Partial<Pick<PromptSetup, "model" | "tools" | "bindings">>;

/** The bindings of a prompt or a toolset, and the dialog for an endpoint of one. */
export const BindingsSection = memo(function BindingsSection(document: Props) {
  const { bindings = [] } = document;
  const { set, readOnly } = useEditing();
  const [open, setOpen] = useState<Position>();
  const { data: endpoints } = useQuery({ ...endpointsQuery, enabled: bindings.length > 0 });
  const boundTools = useBoundTools(document.bindings);
  const costs = useBindingCosts(document, boundTools);
  const lacksRunCode = endpoints && bindings.some(({ from_code }) => from_code) && !bindsRunCode(bindings, endpoints);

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
        <BindingCard
          // biome-ignore lint/suspicious/noArrayIndexKey: a binding is known only by its position
          key={i}
          binding={binding}
          index={i}
          tools={boundTools[i]}
          cost={costs[i]}
          onChange={(change) => set({ bindings: bindings.with(i, changeBinding(binding, change)) })}
          onOpen={(endpoint) => setOpen({ binding: i, endpoint })}
          onRemove={(endpoint) => set({ bindings: withEndpoint(bindings, { binding: i, endpoint }) })}
        />
      ))}
      {lacksRunCode && (
        <RunCodeNotice endpoints={endpoints} onBind={(binding) => set({ bindings: [...bindings, binding] })} />
      )}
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
