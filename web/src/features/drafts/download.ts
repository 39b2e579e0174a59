/** Has the browser save a document as NAME.yaml. */
export async function downloadYAML(name: string, written: object) {
  const { toYAML } = await import("./yaml");
  const href = URL.createObjectURL(new Blob([toYAML(written)], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.yaml` }).click();
  URL.revokeObjectURL(href);
}
