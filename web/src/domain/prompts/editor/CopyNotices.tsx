import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useHolder } from "@/domain/tools/holder";
import type { Tool } from "@/domain/tools/toolForm";
import { copyStatus, isCopy, type LinkTargets } from "../links";
import { useEditing } from "./context";

/** Points out each link whose own copy is not what the project has. */
export function CopyNotices({ tools, targets }: { tools: Tool[]; targets: LinkTargets }) {
  const { set, readOnly } = useEditing();
  const { noun } = useHolder();
  return tools.map((tool, i) => {
    const status = isCopy(tool) ? copyStatus(tool, targets) : "current";
    const follow = status === "changed" && !readOnly && (
      <Button size="sm" onClick={() => set({ tools: tools.with(i, { link: tool.link }) })}>
        Use the project's
      </Button>
    );
    return (
      status !== "current" && (
        <Notice key={tool.link} action={follow}>
          This {noun} runs its own copy of {tool.link},{" "}
          {status === "changed" ? "which differs from the project's." : "which is no longer in the project."}
        </Notice>
      )
    );
  });
}
