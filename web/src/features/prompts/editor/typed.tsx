import { type ComponentProps, useState } from "react";
import { asText, sameJSON } from "@/api/json";
import { Input } from "@/components/Input";
import { numberOrText } from "../../tools/toolForm";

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

type Quantity = number | null | undefined;

/** Text that is no number goes into the document too, where the server refuses it by its field. */
const numbers = {
  read: (text: string) => numberOrText(text) as Quantity,
  print: (n: Quantity) => asText(n ?? undefined),
};

type Props = Omit<ComponentProps<"input">, "value"> & {
  value: Quantity;
  onNumber: (value: number | undefined) => void;
};

export function NumberInput({ value, onNumber, ...rest }: Props) {
  const typed = useTyped(value, (number) => onNumber(number ?? undefined), numbers);
  return <Input inputMode="decimal" placeholder="Default" {...rest} {...typed} />;
}
