export const formats = {
  csv: { label: "CSV", endings: [".csv", ".txt"] },
  tsv: { label: "TSV", endings: [".tsv", ".tab"] },
  // The server says what to do about an old .xls.
  xlsx: { label: "Excel", endings: [".xlsx", ".xlsm", ".xls"] },
  jsonl: { label: "JSON Lines", endings: [".jsonl", ".ndjson"] },
  json: { label: "JSON", endings: [".json"] },
};

export type Format = keyof typeof formats;
