import { useQuery, useQueryClient } from "@tanstack/react-query";
import { startPrompt } from "@/domain/playground/start";
import type { Inputs } from "@/domain/playground/useInputs";
import { usePlayground } from "@/domain/playground/usePlayground";
import type { PromptVersion } from "@/domain/prompts/document";
import { promptQuery } from "@/domain/prompts/queries";
import { usePromptDraft } from "@/domain/prompts/usePromptDraft";
import { useProject } from "@/session/access";
import { storagePrefix, useStoredState } from "@/session/useStoredState";

/** What a column runs. With no version it is what the Editor has, and with no model it keeps its own. */
type Choice = { id: string; version?: number; model?: string; runID?: string };

export type Column = ReturnType<typeof useColumn>;

/** Up to four Playgrounds of one prompt, with the same inputs. The browser keeps what each of them runs. */
export function useColumns(saved: PromptVersion, inputs: Inputs) {
  const draft = usePromptDraft(saved);
  const earlier = draft.unsaved ? saved.version : Math.max(1, saved.version - 1);
  const first: Choice[] = [{ id: "first" }, { id: "second", version: earlier }];
  // People's browsers hold their columns under this name.
  const [choices = first, setChoices] = useStoredState<Choice[]>(`${storagePrefix(saved.id)}lanes`);
  const change = (to: (last: Choice[]) => Choice[]) => setChoices((last = first) => to(last));
  const shared = { saved, draft, inputs, change };
  const all = [
    useColumn(choices[0], shared),
    useColumn(choices[1], shared),
    useColumn(choices[2], shared),
    useColumn(choices[3], shared),
  ];
  const add = () => change((last) => [...last, { id: String(Date.now()) }]);
  return { columns: all.slice(0, choices.length), hasDraft: draft.unsaved, add: choices.length < all.length && add };
}

type Shared = {
  saved: PromptVersion;
  draft: ReturnType<typeof usePromptDraft>;
  inputs: Inputs;
  change: (to: (last: Choice[]) => Choice[]) => void;
};

function useColumn({ id, version, model, runID }: Choice = { id: "" }, { saved, draft, inputs, change }: Shared) {
  const project = useProject();
  const client = useQueryClient();
  const reference = `${saved.name}@${version ?? saved.version}`;
  const query = promptQuery(project, reference);
  const older = useQuery({ ...query, enabled: version !== undefined });
  const document = version === undefined ? draft.document : older.data?.document;
  const set = (to: Partial<Choice>) => change((last) => last.map((one) => (one.id === id ? { ...one, ...to } : one)));

  async function begin() {
    const loaded = document ?? (await client.fetchQuery(query)).document;
    const source = version === undefined && draft.unsaved ? loaded : reference;
    return startPrompt(project, { document: loaded, source, model, holdWrites: true }, inputs);
  }
  const shown = model ?? document?.model ?? "";
  const playground = usePlayground({ model: shown, begin, inputs, runID, onRunID: (runID) => set({ runID }) });

  function remove() {
    playground.clear();
    change((last) => last.filter((one) => one.id !== id));
  }
  return { ...playground, id, version, model: shown, runID, document, set, remove };
}
