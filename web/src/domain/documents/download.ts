import { saveFile } from "@/api/download";

/** Has the browser save a document as NAME.yaml. */
export async function downloadYAML(name: string, written: object) {
  const { toYAML } = await import("./yaml");
  downloadBlob(`${name}.yaml`, new Blob([toYAML(written)], { type: "application/yaml" }));
}

export function downloadBlob(name: string, content: Blob) {
  const href = URL.createObjectURL(content);
  saveFile(href, name);
  URL.revokeObjectURL(href);
}
