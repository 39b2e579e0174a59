import { ClipboardCheck, ListChecks, Lock, Sparkles, Split, UserRound } from "lucide-react";

export const kinds = {
  subtask: { label: "Subtask", icon: ListChecks },
  review: { label: "Review", icon: ClipboardCheck },
  gate: { label: "Gate", icon: Split },
};

export const sources = {
  llm: { label: "LLM", icon: Sparkles, noun: "LLM field", stem: "answer" },
  input: { label: "Person", icon: UserRound, noun: "Input field", stem: "note" },
  static: { label: "Static", icon: Lock, noun: "Static field", stem: "constant" },
};

export const fieldTypes = {
  short_text: { label: "Short text" },
  long_text: { label: "Long text" },
  code: { label: "Code" },
  boolean: { label: "Yes or no" },
  number: { label: "Number" },
  datetime: { label: "Date and time" },
  select: { label: "Select" },
  rating: { label: "Rating" },
  json: { label: "JSON" },
};

export const inputTypes = {
  text: { label: "Text" },
  number: fieldTypes.number,
  boolean: fieldTypes.boolean,
  datetime: fieldTypes.datetime,
  json: fieldTypes.json,
  file: { label: "File" },
};
