import { newKey } from "@/api/idempotency";
import type { Charset } from "@/domain/rows/charsets";
import { type Format, formats } from "@/domain/rows/formats";

/** A file of rows, and how to read it. */
export type Source = {
  file: File;
  /** Names this choice of the file, so that sending it twice makes one batch. */
  key: string;
  format: Format;
  /** Of text, where the person has chosen one. A file that is chosen again may have been saved in another. */
  charset?: Charset;
  sheet?: string;
  /** By input, where the person has chosen its column. */
  columns: Record<string, string>;
  /** The files that the cells name. Their key names this choice of them. */
  attached?: { files: File[]; key: string };
};

/** The format follows from the file's name, as browsers give a CSV the media type of Excel. */
export function sourceOf(file: File, last?: Source): Source {
  const name = file.name.toLowerCase();
  const format = (Object.keys(formats) as Format[]).find((format) =>
    formats[format].endings.some((ending) => name.endsWith(ending)),
  );
  return {
    file,
    key: newKey(),
    format: format ?? "csv",
    columns: last?.file.name === file.name ? last.columns : {}, // it is the same file, corrected
    attached: last?.attached,
  };
}

/** Adds files to those that the cells name. One takes the place of an earlier file of its name. */
export function withAttached(source: Source, added: File[]): Source {
  const byName = new Map([...(source.attached?.files ?? []), ...added].map((file) => [file.name, file]));
  return { ...source, attached: { files: [...byName.values()], key: newKey() } };
}

/** Names all that an upload sends. */
export function keyOf({ key, attached }: Source): string {
  return key + (attached?.key ?? "");
}

/** Returns the query parameters that tell the server how to read a file. */
export function readParams({ format, charset, sheet, columns }: Source) {
  const column = Object.entries(columns).flatMap(([input, heading]) => (heading ? `${input}:${heading}` : []));
  return { format, charset, sheet, column };
}
