import type { Schemas } from "@/api/client";
import type { Message } from "./transcript";

export type Part = Schemas["Part"];

/** Returns a message's content as parts, however it is written. */
export function partsOf({ content = "" }: Message): Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(message: Message): string {
  return partsOf(message)
    .map(({ text = "" }) => text)
    .join("");
}
