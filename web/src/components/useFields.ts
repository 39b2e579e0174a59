import { useState } from "react";
import { Problem } from "@/api/problem";

/** Gives a control the value of one field, and the way to change it. */
export type Bind<Fields> = <Name extends keyof Fields>(
  name: Name,
) => { value: Fields[Name]; onValue: (value: Fields[Name]) => void };

/** Holds what is typed into a form: `<Input {...bind("name")} />`. */
export function useFields<Fields>(initial: Fields | (() => Fields)): [Fields, Bind<Fields>] {
  const [fields, setFields] = useState(initial);
  const bind: Bind<Fields> = (name) => ({
    value: fields[name],
    onValue: (value) => setFields((others) => ({ ...others, [name]: value })),
  });
  return [fields, bind];
}

/** Reads a limit, where blank is 0. It throws the field's Problem if the text is anything but digits. */
export function wholeNumber(field: string, text: string): number {
  if (!/^\d{0,15}$/.test(text.trim())) {
    throw Problem.invalid(field, "must be a whole number");
  }
  return Number(text);
}

/** The inverse of wholeNumber. */
export function limitText(limit = 0): string {
  return limit === 0 ? "" : String(limit);
}
