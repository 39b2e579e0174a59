import { Badge } from "@/components/Badge";
import type { Tool } from "./toolForm";

/** Says how a tool's calls are answered. */
export function ToolKind({ tool }: { tool: Pick<Tool, "request" | "approval"> }) {
  return (
    <>
      {tool.request && tool.approval && <Badge tone="warning">Approval</Badge>}
      <Badge>{tool.request?.method.toUpperCase() ?? "Manual"}</Badge>
    </>
  );
}
