import { Diff } from "@/components/code/Diff";
import { toYAML } from "./yaml";

export function DocumentDiff({ before, after }: { before: object; after: object }) {
  return <Diff before={toYAML(before)} after={toYAML(after)} />;
}
