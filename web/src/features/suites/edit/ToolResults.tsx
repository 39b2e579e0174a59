import { Checkbox } from "@/components/Checkbox";
import { Notice } from "@/components/Notice";
import type { PromptDocument } from "@/domain/prompts/document";

type Props = { prompt: PromptDocument; simulates: boolean; onSimulates: (simulates: boolean) => void };

/** Rows record no results, so this asks what is to answer a prompt's calls, and warns of those that nothing will. */
export function ToolResults({ prompt: { model, tools = [], bindings = [] }, simulates, onSimulates }: Props) {
  const ownAreUnanswered = tools.length > 0 && !simulates;
  return (
    <>
      {tools.length > 0 && (
        <Checkbox label={`Have ${model} make up the tools' results`} checked={simulates} onChecked={onSimulates} />
      )}
      {(ownAreUnanswered || bindings.length > 0) && (
        <Notice tone="warning">
          A call of {ownAreUnanswered ? "a tool" : "a binding's tool"} will fail its case, until you add a mock with
          Edit, or run the suite with live tools.
        </Notice>
      )}
    </>
  );
}
