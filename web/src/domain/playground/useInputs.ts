import type { TypedResponses } from "@/domain/runs/answering";
import { useStoredState } from "@/session/useStoredState";
import { withoutCredentialValues } from "./credentials";
import { type AttachedFile, except, forget } from "./files";

type StoredInputs = {
  variables: Record<string, string>;
  message: string;
  /** The message that the last run was started with. The next asks it again, unless another is typed. */
  question?: string;
  files?: AttachedFile[];
  responses: TypedResponses;
  /** The latest runs that were started with these. */
  started?: string[];
};

export type Inputs = StoredInputs & {
  files: AttachedFile[];
  /** Adds files, each in place of any that has its name. */
  attach: (files: AttachedFile[]) => void;
  detach: (files: AttachedFile[]) => void;
  /** Marks the files that a run has been started with. */
  noteStartedWith: (files: AttachedFile[]) => void;
  set: (change: Partial<StoredInputs>) => void;
  noteStart: (runID: string) => void;
  /** Empties the message box of a message that has been sent. If more has been typed since, it all stays. */
  noteSent: (message: string) => void;
  /** Puts the question back into the message box, unless something is typed there. */
  takeBackQuestion: () => void;
};

const blank: StoredInputs = { variables: {}, message: "", responses: {} };

/** What has been typed into a Playground, kept under a name across reloads. */
export function useInputs(name: string): Inputs {
  const [stored = blank, setStored] = useStoredState<StoredInputs>(name, (all) => ({
    ...all,
    variables: withoutCredentialValues(all.variables),
  }));
  const update = (change: (last: StoredInputs) => Partial<StoredInputs>) =>
    setStored((last = blank) => ({ ...last, ...change(last) }));
  return {
    ...stored,
    files: stored.files ?? [],
    attach(added) {
      forget(stored.files?.filter(({ name }) => added.some((file) => file.name === name)) ?? []);
      update(({ files = [] }) => ({ files: [...except(files, added), ...added] }));
    },
    detach(removed) {
      forget(removed);
      update(({ files = [] }) => ({ files: files.filter((file) => !isAmong(removed, file)) }));
    },
    noteStartedWith: (sent) =>
      update(({ files }) => ({
        files: files?.map((file) => (isAmong(sent, file) ? { ...file, startedWith: true } : file)),
      })),
    set: (change) => update(() => change),
    noteStart: (id) => update(({ started = [] }) => ({ started: [id, ...started].slice(0, 16) })),
    noteSent: (sent) => update(({ message }) => (message === sent ? { message: "" } : {})),
    takeBackQuestion: () =>
      update(({ message, question = "" }) => (message.trim() ? {} : { message: question, question: undefined })),
  };
}

function isAmong(files: AttachedFile[], { key }: AttachedFile): boolean {
  return files.some((file) => file.key === key);
}

/** Returns the values of the variables that have one. A field that was typed into and emptied gives empty text. */
export function valuesOf(names: string[], stored: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(stored).filter(([name]) => names.includes(name)));
}
