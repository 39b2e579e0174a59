import type { Schemas } from "@/api/client";
import { Problem } from "@/api/problem";
import { asText } from "@/components/code/json";
import { partsOf } from "../runs/content";

export type PromptDocument = Schemas["PromptDocument"];
export type Setup = Omit<PromptDocument, "messages">;
export type Version = Schemas["PromptVersion"];
export type Binding = Schemas["PromptBinding"];
export type BoundEndpoint = Schemas["PromptBoundEndpoint"];

/** A change to a document. It returns a new one, and shares whatever it leaves alone. */
export type Edit = (document: PromptDocument) => PromptDocument;

/** As the server finds them. A reference to a secret is not one. */
export const variablePattern = /\{\{\s*(?!secrets\.)([\p{L}_][\p{L}\p{M}\p{N}_-]*(?:\.[\p{L}\p{M}\p{N}_-]+)*)\s*\}\}/gu;

/** Returns the names of a document's variables, in order of first use. */
export function variablesOf({ messages, bindings = [] }: PromptDocument): string[] {
  const templates = [
    ...messages.flatMap((message) => [
      ...partsOf(message).map(({ text, url }) => text ?? url ?? ""),
      ...(message.tool_calls ?? []).map((call) => asText(call.arguments)),
    ]),
    ...bindings.flatMap(({ endpoints }) => endpoints.map(({ fixed }) => asText(fixed))),
  ];
  const uses = templates.filter((text) => text.includes("{{")).flatMap((text) => [...text.matchAll(variablePattern)]);
  return [...new Set(uses.map(([, name = ""]) => name))];
}

/** Returns nothing for an empty list, as a saved document has it. */
export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Returns a fault as one of the part at a path, with the rest of its own path, if that is where it lies. */
export function faultUnder(error: Error | null | undefined, path: string): Problem | undefined {
  if (!(error instanceof Problem) || !error.field.startsWith(path) || !".[".includes(error.field.charAt(path.length))) {
    return undefined;
  }
  const location = error.field.slice(path.length).replace(/^\./, "");
  const detail = location ? `${location}: ${error.reason}` : error.reason;
  return new Problem(error.status, { detail, errors: [{ location, message: error.reason }] });
}

export function starter(name: string, model: string): PromptDocument {
  return {
    name,
    model,
    messages: [
      { role: "system", content: "Answer briefly. Use the tools for facts." },
      { role: "user", content: "{{question}}" },
    ],
  };
}
