import { facts } from "@/components/format";
import type { RunScore } from "./queries";

/** What can give a score, as one of them and as all together. */
export const sources: Record<RunScore["source"], { one: string; all: string }> = {
  person: { one: "Person", all: "People" },
  application: { one: "Application", all: "Applications" },
  judge: { one: "Judge", all: "Judge" },
  cel: { one: "Expression", all: "Expression" },
  code: { one: "Python", all: "Python" },
};

/** Names who or what has given a score. */
export function giverOf({ source, given_by_name, model }: RunScore): string {
  return source === "person" && given_by_name ? given_by_name : facts(sources[source].one, given_by_name, model);
}

const rounded = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const large = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "compact" });

/** Formats a mean or a bound in few digits, as "0.0042", "0.83" or "12.35K". */
export function roughly(value: number): string {
  const size = Math.abs(value);
  if (size < 0.1) {
    return small.format(value);
  }
  return (size < 1000 ? rounded : large).format(value);
}
