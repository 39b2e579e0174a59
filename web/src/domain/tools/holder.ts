import { createContext, use } from "react";

/** What the editors of tools and bindings show and say, which depends on the document that holds them. */
type Holder = {
  noun: string;
  /** Who calls the tools. */
  caller: string;
  /** Whether there are rounds, and a request whose tokens the tools add to. */
  hasModel: boolean;
  hints: Record<"manual" | "resultBytes" | "fixed" | "search" | "fromCode", string>;
};

const prompt: Holder = {
  noun: "prompt",
  caller: "the model",
  hasModel: true,
  hints: {
    manual: "Without a request, you type each call's response yourself.",
    resultBytes: "The model is shown this much of a result, 64 KiB by default, and can read on.",
    fixed: "The model neither sees nor sets these. A value may hold {{variables}}.",
    search: "The model is offered none of these tools at first, and finds those that it needs.",
    fromCode: "A program that the model gives to run_code may call these tools.",
  },
};

export const toolsetHolder: Holder = {
  noun: "toolset",
  caller: "a client",
  hasModel: false,
  hints: {
    manual: "Without a request, each call waits in the inbox until a person types its response.",
    resultBytes: "A client gets this much of a result. By default it gets all of it.",
    fixed: "A client neither sees nor sets these. A value may hold {{variables}}, which come from the client's token.",
    search: "These tools are not listed. A client finds them with search_tools, and calls them with call_tool.",
    fromCode: "A program that a client gives to run_code may call these tools.",
  },
};

export const HolderContext = createContext(prompt);

export function useHolder(): Holder {
  return use(HolderContext);
}
