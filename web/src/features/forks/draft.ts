import type { Schemas } from "@/api/client";
import { asText, ownValue, sameJSON } from "@/api/json";
import { type PromptDocument, variablesOf } from "@/domain/prompts/document";
import { pathOf } from "@/domain/prompts/template";
import type { TypedResponses } from "@/domain/runs/answering";
import { totals } from "@/domain/runs/totals";
import { type Call, type Entry, isTurn, isUnseen } from "@/domain/runs/transcript";

export type Origin = Schemas["RunOrigin"];

/** What a person has made of a run, to fork it with. */
export type ForkDraft = { prompt: PromptDocument; results: TypedResponses };

/** Returns the model's own calls, whose results a fork can change. */
export function callsOf(entries: Entry[]): Call[] {
  return entries.filter(isTurn).flatMap(({ calls }) => calls);
}

/** Returns the ids of the calls whose results the model no longer sees, so that a fork cannot change them. */
export function unseenCalls(entries: Entry[]): Set<string> {
  const { marks } = totals(entries);
  const isUnseenAt = (index: number) => isUnseen(marks[index]);
  const calls = entries.filter(isTurn).flatMap(({ calls, index }) => calls.filter((_, i) => isUnseenAt(index + 1 + i)));
  return new Set(calls.map(({ id }) => id));
}

/** Returns the text that a run gave to those of a prompt's variables that it had. */
export function originalValues({ variables = {} }: Origin, prompt: PromptDocument): Record<string, string> {
  const part = (value: unknown, key: string) => ownValue<unknown>(Object(value), key);
  return Object.fromEntries(
    variablesOf(prompt).flatMap((name) => {
      const value = part(variables, name) ?? pathOf(name).reduce(part, variables);
      return value === undefined || value === null ? [] : [[name, asText(value)]];
    }),
  );
}

/** Names only what has changed, as a fork of the same prompt keeps its version and its tools. */
export function changesOf(origin: Origin, draft: ForkDraft, typed: Record<string, string>, kept: Entry[]) {
  const { prompt, results } = draft;
  const original = originalValues(origin, prompt);
  const isChanged = ([name, value]: [string, string]) => variablesOf(prompt).includes(name) && value !== original[name];
  return {
    model: prompt.model,
    prompt: sameJSON({ ...origin.document, model: prompt.model }, prompt) ? undefined : prompt,
    variables: Object.fromEntries(Object.entries(typed).filter(isChanged)),
    results: callsOf(kept).flatMap(({ id }) => (results[id] ? { call_id: id, ...results[id] } : [])),
  };
}

/** Shows entries with the results that a fork would have. */
export function withResults(entries: Entry[], results: TypedResponses): Entry[] {
  function replaced(call: Call): Call {
    const { content, is_error } = results[call.id] ?? {};
    if (content === undefined) {
      return call;
    }
    const status = is_error ? "error" : "ok";
    const forgotten = { images: undefined, pdfs: undefined, files: undefined, truncated: false, attempts: 0 };
    return { ...call, ...forgotten, status, result: content, error: content, replaced: true };
  }
  return entries.map((entry) =>
    isTurn(entry) && entry.calls.some(({ id }) => results[id]) ? { ...entry, calls: entry.calls.map(replaced) } : entry,
  );
}
