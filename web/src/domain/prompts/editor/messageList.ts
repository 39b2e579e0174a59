import type { ExampleCall, MessageAction } from "../messages";

/** What the list gives each of its messages. It stays the same object while they are typed into. */
export type MessageList = {
  dispatch: (...actions: MessageAction[]) => void;
  /** Dispatches, and then gives the focus to an element of the message at index `at`. */
  dispatchAndFocus: (at: number, selector: string, ...actions: MessageAction[]) => void;
  newCall: Omit<ExampleCall, "id">;
  /** The id of a datalist of the prompt's tools. */
  toolNamesID: string;
};
