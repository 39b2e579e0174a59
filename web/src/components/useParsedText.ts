import { useState } from "react";
import { sameJSON } from "@/api/json";

/**
 * Returns the props of a text control that edits a value. The text stays as it was typed for as long as it parses to
 * that value, so that formatting never fights the typing.
 */
export function useParsedText<Value>(
  value: Value,
  onChange: (value: Value) => void,
  { read, print }: { read: (text: string) => Value; print: (value: Value) => string },
) {
  const [text, setText] = useState<string>();
  return {
    value: text !== undefined && sameJSON(read(text), value) ? text : print(value),
    onValue(typed: string) {
      setText(typed);
      onChange(read(typed));
    },
  };
}
