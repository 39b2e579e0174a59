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
