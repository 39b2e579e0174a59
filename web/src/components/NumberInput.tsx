import type { ComponentProps } from "react";
import { asText, numberOrText } from "@/api/json";
import { Input } from "./Input";
import { useParsedText } from "./useParsedText";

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

/** Edits a number of a document. Blank is undefined, and half-typed text stays as it was typed. */
export function NumberInput({ value, onNumber, ...rest }: Props) {
  const typed = useParsedText(value, (number) => onNumber(number ?? undefined), numbers);
  return <Input inputMode="decimal" placeholder="Default" {...rest} {...typed} />;
}
