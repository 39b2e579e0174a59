import { Plus } from "lucide-react";
import { Button } from "@/components/Button";
import { useHolder } from "@/domain/tools/holder";
import type { Binding } from "../document";
import { BindingCost } from "./BindingCost";
import { BindingSettings } from "./BindingSettings";
import { useEditing } from "./context";
import styles from "./Editor.module.css";
import { EndpointRow } from "./EndpointRow";
import { RoundsField } from "./RoundsField";
import type { Cost } from "./useBindingCosts";
import type { BoundTools } from "./useBoundTools";

type Props = {
  binding: Binding;
  /** Its place among the document's bindings. */
  index: number;
  tools?: BoundTools;
  cost?: Cost;
  onChange: (change: Partial<Binding>) => void;
  /** Gets the index of an endpoint, which is past the end for a new one. */
  onOpen: (endpoint: number) => void;
  onRemove: (endpoint: number) => void;
};

/** One binding: its endpoints, what their tools cost, and its settings. */
export function BindingCard({ binding, index, tools, cost, onChange, onOpen, onRemove }: Props) {
  const { readOnly } = useEditing();
  const { hasModel } = useHolder();
  const path = `bindings[${index}]`;
  return (
    <fieldset aria-label={`Binding ${index + 1}`} className={styles.card}>
      <ul className={styles.rows}>
        {binding.endpoints.map((bound, i) => (
          <EndpointRow
            // biome-ignore lint/suspicious/noArrayIndexKey: one endpoint may be bound twice, for different tools
            key={i}
            bound={bound}
            chosen={tools?.[i]}
            path={`${path}.endpoints[${i}]`}
            onOpen={() => onOpen(i)}
            onRemove={() => onRemove(i)}
          />
        ))}
      </ul>
      <div className={styles.cardBody}>
        {hasModel && cost && <BindingCost {...cost} onSearch={() => onChange({ search: true })} />}
        <BindingSettings binding={binding} path={path} onChange={onChange} />
      </div>
      {(hasModel || !readOnly) && (
        <fieldset disabled={readOnly} className={styles.cardFoot}>
          {!readOnly && (
            <Button size="sm" variant="ghost" icon={Plus} onClick={() => onOpen(binding.endpoints.length)}>
              Add endpoint
            </Button>
          )}
          {hasModel && (
            <RoundsField
              name={`${path}.max_tool_rounds`}
              value={binding.max_tool_rounds}
              onChange={(max_tool_rounds) => onChange({ max_tool_rounds })}
            />
          )}
        </fieldset>
      )}
    </fieldset>
  );
}
