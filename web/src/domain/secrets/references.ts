import { toast } from "@/components/Toast";

/** Returns the names of the secrets that a value refers to, anywhere within it. */
export function secretsIn(value: unknown): string[] {
  const references = JSON.stringify(value ?? null).matchAll(/\{\{\s*secrets\.([\w-]+)\s*\}\}/g);
  return [...new Set(Array.from(references, ([, name = ""]) => name))];
}

/** Says which secrets the server has made of the keys in what was typed, or returns nothing if it made none. */
export function describeCaptures(typed: unknown, checked: unknown): string | undefined {
  const before = secretsIn(typed);
  const made = secretsIn(checked).filter((name) => !before.includes(name));
  if (made.length === 0) {
    return undefined;
  }
  const kept = made.length === 1 ? "A key is kept as the secret" : "Its keys are kept as the secrets";
  return `${kept} ${made.join(", ")}. If a value is no key, see “Secret or plain” in the tool.`;
}

/** Tells the person of the secrets that the server has made of typed keys, if it made any. */
export function toastCaptures(typed: unknown, checked: unknown) {
  const notice = describeCaptures(typed, checked);
  if (notice) {
    toast(notice);
  }
}
