import { SquareFunction, X } from "lucide-react";
import { asText, isObject, tryJSON } from "@/api/json";
import { IconButton } from "@/components/Button";
import type { ExampleCall } from "../messages";
import { useEditing } from "./context";
import styles from "./Messages.module.css";
import { TemplateInput } from "./TemplateInput";

type Props = { call: ExampleCall; toolNamesID: string; onChange: (call?: ExampleCall) => void };

/** A tool call that teaches by example. Its arguments stay text, which the server takes as it is. */
export function ExampleCallFields({ call, toolNamesID, onChange }: Props) {
  const { readOnly } = useEditing();
  const text = asText(call.arguments, 2);
  return (
    <fieldset aria-label="Tool call" className={styles.call}>
      <div className={styles.callHead}>
        <SquareFunction aria-hidden />
        <input
          aria-label="Tool name"
          placeholder="tool_name"
          list={toolNamesID}
          className={styles.bare}
          readOnly={readOnly}
          value={call.name}
          onChange={({ target }) => onChange({ ...call, name: target.value })}
        />
        <input
          aria-label="Call id"
          placeholder="call id"
          className={styles.bare}
          readOnly={readOnly}
          value={call.id}
          onChange={({ target }) => onChange({ ...call, id: target.value })}
        />
        {!readOnly && <IconButton size="sm" icon={X} label="Remove the call" onClick={() => onChange(undefined)} />}
      </div>
      <TemplateInput
        mono
        label="Arguments"
        placeholder="{}"
        value={text}
        onValue={(typed) => onChange({ ...call, arguments: typed })}
      />
      {text !== "" && !isObject(tryJSON(text)) && <p className={styles.warning}>This is not a JSON object.</p>}
    </fieldset>
  );
}
