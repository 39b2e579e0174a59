import { useState } from "react";
import { sameJSON } from "@/api/json";

/** Lets a value be edited as text, which stays as it was typed for as long as it still means that value. */
export function useTyped<Value>(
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
