/**
 * Returns the document of a prompt's or a pipeline's version as it runs, with a copy of the tool beside each link. The
 * API sends that as `standalone` where it differs from the document as it was written.
 */
export function documentWithCopies<Document>(version: { document: Document; standalone?: Document }): Document {
  return version.standalone ?? version.document;
}
