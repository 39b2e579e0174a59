/** Returns a version of a prompt or a pipeline as it runs: with its own copy of the tool beside each link. */
export function standaloneOf<Document>(version: { document: Document; standalone?: Document }): Document {
  return version.standalone ?? version.document;
}
