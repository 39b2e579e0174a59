import type { Schemas } from "@/api/client";
import type { Part } from "@/domain/runs/content";
import type { Message } from "@/domain/runs/transcript";
import { mapArguments, mapStrings, usesIn } from "./template";

export type PromptDocument = Schemas["PromptDocument"];
export type PromptSetup = Omit<PromptDocument, "messages">;
export type PromptVersion = Schemas["PromptVersion"];
export type Monitor = Schemas["ScoreMonitor"];
export type Score = Schemas["Score"];
export type Binding = Schemas["PromptBinding"];
export type BoundEndpoint = Schemas["PromptBoundEndpoint"];

/** A change to a document. It returns a new one, and shares whatever it leaves alone. */
export type Edit = (document: PromptDocument) => PromptDocument;

/** Returns a message with each of its templates changed. */
export function mapMessageTemplates(message: Message, change: (template: string) => string): Message {
  const inPart = (part: Part): Part => ({
    ...part,
    text: part.text && change(part.text),
    url: part.url && change(part.url),
  });
  const { content, tool_calls } = message;
  return {
    ...message,
    content: typeof content === "string" ? change(content) : content?.map(inPart),
    tool_calls: tool_calls?.map((call) => ({ ...call, arguments: mapArguments(call.arguments, change) })),
  };
}

/** Returns a document with each of its templates changed. */
export function mapTemplates(document: PromptDocument, change: (template: string) => string): PromptDocument {
  const inBound = ({ fixed, ...bound }: BoundEndpoint): BoundEndpoint => ({
    ...bound,
    fixed: fixed && Object.fromEntries(Object.entries(fixed).map(([name, value]) => [name, mapStrings(value, change)])),
  });
  return {
    ...document,
    messages: document.messages.map((message) => mapMessageTemplates(message, change)),
    bindings: document.bindings?.map((binding) => ({ ...binding, endpoints: binding.endpoints.map(inBound) })),
  };
}

/** Returns the names of a document's variables, in order of first use. */
export function variablesOf(document: PromptDocument): string[] {
  const names = new Set<string>();
  mapTemplates(document, (template) => {
    for (const { name } of usesIn(template)) {
      names.add(name);
    }
    return template;
  });
  return [...names];
}

/** Returns nothing for an empty list, as a saved document has it. */
export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Returns nothing for an object in which no field is set, as a saved document has it. */
export function unlessBlank<Fields extends object>(fields: Fields): Fields | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

/** Returns the document that a new prompt starts with. */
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
