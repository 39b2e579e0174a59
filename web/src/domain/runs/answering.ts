import { createContext } from "react";
import type { Schemas } from "@/api/client";
import type { Person } from "@/domain/connections/usePersonName";
import { openCalls, type Transcript } from "./transcript";

export type TypedResponse = { content: string; is_error: boolean };

/** By call id: the responses that have been typed and not yet sent. */
export type TypedResponses = Record<string, TypedResponse | undefined>;

export type Answering = {
  responses: TypedResponses;
  onResponses: (responses: TypedResponses) => void;
  decide: (decision: Schemas["RunDecision"]) => Promise<void>;
  /** The name of the button that sends the responses. */
  sendLabel: string;
};

/** Lets the open calls of a Conversation be answered. Without it, they are only shown. */
export const AnsweringContext = createContext<Answering | undefined>(undefined);

/** Whom the run of a Conversation acts for. */
export const ActsForContext = createContext<Person>({});

/** Returns the typed responses of the calls that are still open, as the API takes them. */
export function resultsToSend(transcript: Transcript, responses: TypedResponses): Schemas["RunResult"][] {
  return openCalls(transcript).flatMap(({ id }) => {
    const response = responses[id];
    return response ? [{ call_id: id, ...response }] : [];
  });
}
