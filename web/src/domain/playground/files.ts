import { useQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { newKey } from "@/api/idempotency";
import { Problem } from "@/api/problem";
import { endpointsQuery } from "@/api/queries";
import { bindsRunCode } from "@/domain/prompts/bindings";
import type { PromptDocument } from "@/domain/prompts/document";
import { maxMiB, readBase64 } from "@/domain/prompts/editor/attachments";
import type { RunFile } from "@/domain/runs/transcript";

/** A file in the message box. The browser's storage has only this much of it, as there is no room for its content. */
export type AttachedFile = RunFile & {
  key: string;
  /** The last run was started with it. The next is too, but a reply does not send it again. */
  startedWith?: boolean;
};

/** In base64, by the file's key. They last until the tab is closed or reloaded. */
const contents = new Map<string, string>();

export const whyNoFiles =
  "Only run_code can read a file. Bind the endpoint Platform Tools to give the prompt that tool.";

/** Reports whether any of some prompts binds run_code. */
export function useTakesFiles(...documents: (PromptDocument | undefined)[]): boolean {
  const bindings = documents.flatMap((document) => document?.bindings ?? []);
  const { data: endpoints = [] } = useQuery({ ...endpointsQuery, enabled: bindings.length > 0 });
  return bindsRunCode(bindings, endpoints);
}

/** Reads chosen files, to go beside those that are attached. It throws if one cannot be read, or if they are too large. */
export async function readFiles(chosen: File[], attached: AttachedFile[]): Promise<AttachedFile[]> {
  const bytes = [...except(attached, chosen), ...chosen].reduce((sum, { size }) => sum + size, 0);
  if (bytes > maxMiB * 2 ** 20) {
    throw new Error(`Nothing was attached, as the files would be over ${maxMiB} MiB together.`);
  }
  const read = async (file: File) => {
    const data = await readBase64(file).catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, attach the files in it.`);
    });
    const key = newKey();
    contents.set(key, data);
    return { key, name: file.name, size: file.size };
  };
  return Promise.all(chosen.map(read));
}

/** Returns the files that have none of the others' names. */
export function except(files: AttachedFile[], others: { name: string }[]): AttachedFile[] {
  return files.filter(({ name }) => !others.some((other) => other.name === name));
}

/** Frees the content of files that are no longer attached. */
export function forget(files: AttachedFile[]) {
  for (const { key } of files) {
    contents.delete(key);
  }
}

/** Reports whether a file was attached before a reload, or in another tab. */
export function isLost({ key }: AttachedFile): boolean {
  return !contents.has(key);
}

/** Returns the files that a reply sends. The run has the others already. */
export function forReply(files: AttachedFile[]): AttachedFile[] {
  return files.filter(({ startedWith }) => !startedWith);
}

/** Returns files as the API takes them. It throws if one is lost, so that no run goes without it unnoticed. */
export function toSend(files: AttachedFile[]): Schemas["RunInputFile"][] | undefined {
  const lost = files.find(isLost);
  if (lost) {
    throw new Problem(422, { detail: `This tab no longer has ${lost.name}. Attach it again, or remove it.` });
  }
  return files.length === 0 ? undefined : files.map(({ name, key }) => ({ name, data: contents.get(key) ?? "" }));
}
