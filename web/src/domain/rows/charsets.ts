/** The encodings that spreadsheets save in, by the names that both browsers and the server know. */
export const charsets = {
  "utf-8": "Unicode (UTF-8)",
  "windows-1252": "Western (Windows-1252)",
  macintosh: "Western (Mac)",
  "windows-1250": "Central European (Windows-1250)",
  "iso-8859-2": "Central European (ISO-8859-2)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "koi8-r": "Cyrillic (KOI8-R)",
  "windows-1253": "Greek (Windows-1253)",
  "windows-1254": "Turkish (Windows-1254)",
  "windows-1255": "Hebrew (Windows-1255)",
  "windows-1256": "Arabic (Windows-1256)",
  "windows-1257": "Baltic (Windows-1257)",
  "windows-1258": "Vietnamese (Windows-1258)",
  "windows-874": "Thai (Windows-874)",
  gbk: "Simplified Chinese (GBK)",
  big5: "Traditional Chinese (Big5)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-jp": "Japanese (EUC-JP)",
  "euc-kr": "Korean (EUC-KR)",
  "utf-16le": "Unicode (UTF-16 LE)",
  "utf-16be": "Unicode (UTF-16 BE)",
};

export type Charset = keyof typeof charsets;

const searchedBytes = 4 << 20;
const sampleBytes = 40;
const separators = new TextEncoder().encode('\n\r\t,;"');

const byteOrderMark = /^(239,187,191|255,254|254,255)\b/;

/**
 * Returns the start of the first cell that is not ASCII: what the choice of an encoding changes. It returns null if
 * the file's byte-order mark leaves no choice.
 */
export async function sampleOf(file: Blob): Promise<Uint8Array | null> {
  const bytes = new Uint8Array(await file.slice(0, searchedBytes).arrayBuffer());
  if (byteOrderMark.test(bytes.subarray(0, 3).join())) {
    return null;
  }
  const at = bytes.findIndex((byte) => byte > 127);
  if (at < 0) {
    return new Uint8Array();
  }
  const isSeparator = (byte: number) => separators.includes(byte);
  const before = bytes.subarray(Math.max(at - sampleBytes / 2, 0), at);
  const cell = bytes.subarray(at - before.length + before.findLastIndex(isSeparator) + 1).subarray(0, sampleBytes);
  const end = cell.findIndex(isSeparator);
  return cell.slice(0, end < 0 ? undefined : end);
}

/** Names an encoding, with the sample as it reads in that one. */
export function labelOf(charset: Charset, sample: Uint8Array): string {
  // As a stream, a character that the sample cuts in two is left out.
  const text = new TextDecoder(charset).decode(sample, { stream: true });
  return text ? `${charsets[charset]}: ${text}` : charsets[charset];
}
