import { Notice } from "@/components/Notice";
import type { SuiteSummary } from "./queries";

const list = new Intl.ListFormat("en");

export const hasLiveMocks = ({ live_tools = [] }: SuiteSummary) => live_tools.length > 0;

/** Warns that a check of a suite reaches a backend even with recorded tools. */
export function LiveNotice({ suite }: { suite: SuiteSummary }) {
  return (
    hasLiveMocks(suite) && (
      <Notice tone="warning" title="This suite has a live mock">
        Calls of {list.format(suite.live_tools ?? [])} can really be sent in every try, writes too.
      </Notice>
    )
  );
}
