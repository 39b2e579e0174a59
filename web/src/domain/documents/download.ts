import { saveFile } from "@/api/download";

/** Has the browser save a document as NAME.yaml. */
export async function downloadYAML(name: string, written: object) {
  const { toYAML } = await import("./yaml");
  const href = URL.createObjectURL(new Blob([toYAML(written)], { type: "application/yaml" }));
  saveFile(href, `${name}.yaml`);
  URL.revokeObjectURL(href);
}
