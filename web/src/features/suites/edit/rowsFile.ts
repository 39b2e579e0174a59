import { newKey } from "@/api/idempotency";
import { isObject } from "@/api/json";
import { maxMiB, readBase64 } from "@/domain/prompts/editor/attachments";
import type { Suite } from "@/domain/suites/queries";

/** A file of rows that a person has chosen. Its key names that choice, and its data is in base64. */
export type RowsFile = { file: File; key: string; data: string };

export async function readRowsFile(file: File): Promise<RowsFile> {
  if (file.size > maxMiB * 2 ** 20) {
    throw new Error(`${file.name} is larger than ${maxMiB} MiB. Leave out the columns that no case needs.`);
  }
  return { file, key: newKey(), data: await readBase64(file) };
}

/** Reports whether a suite's text has rows, without the cost of parsing it at each key. */
export function mentionsRows(text: string): boolean {
  return /^rows\s*:|"rows"\s*:\s*\{/m.test(text);
}

/** Gives a suite's rows the chosen file, whose own name says its format. A suite without rows stays as it is. */
export function withRowsFile(suite: Suite, chosen?: RowsFile): Suite {
  return chosen && isObject(suite.rows)
    ? { ...suite, rows: { ...suite.rows, file: chosen.file.name, data: chosen.data } }
    : suite;
}

/** Reports whether an edited suite goes on with the file that it had, whose content it then lacks. */
export function keepsRowsFile(edited: Suite, before: Suite): boolean {
  return isObject(edited.rows) && edited.rows.data === undefined && edited.rows.file === before.rows?.file;
}
