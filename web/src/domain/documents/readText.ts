import { Problem } from "@/api/problem";

/** Reads a file as the server would: as UTF-8, or as its byte-order mark says. `File.text()` garbles any other in silence. */
export async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(422, { detail: `the text of ${file.name} is not UTF-8; save it as UTF-8` });
  }
}
