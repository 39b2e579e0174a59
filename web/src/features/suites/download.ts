import { downloadBlob, downloadYAML } from "@/domain/documents/download";
import type { Suite } from "@/domain/suites/queries";

/** Returns the name of a suite's file of rows without its folders, which a browser cannot save. */
export function baseName(file: string): string {
  return file.replace(/^.*[/\\]/s, "");
}

/** Has the browser save a whole suite's file of rows. */
export function downloadRows({ rows }: Suite) {
  if (rows) {
    const text = atob(rows.data ?? "");
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    // With a type of text, a browser might add .txt to the name.
    downloadBlob(baseName(rows.file), new Blob([bytes], { type: "application/octet-stream" }));
  }
}

/** Has the browser save a whole suite as `toolroom check` reads it: NAME.yaml, and beside it any file of rows. */
export async function downloadSuite(name: string, suite: Suite) {
  const rows = suite.rows && { ...suite.rows, file: baseName(suite.rows.file), data: undefined };
  await downloadYAML(name, { ...suite, rows });
  downloadRows(suite);
}
