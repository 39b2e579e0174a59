import { useQuery } from "@tanstack/react-query";
import { Boxes } from "lucide-react";
import { count, facts } from "@/components/format";
import { DocumentList, type ListedKind } from "@/domain/documents/DocumentList";
import { saveToolset, type ToolsetVersion, toolsetsQuery } from "@/domain/toolsets/queries";
import { useProject } from "@/session/access";

function describeContents({ document: { tools = [], bindings = [] } }: ToolsetVersion): string {
  const endpoints = new Set(bindings.flatMap((binding) => binding.endpoints.map(({ endpoint }) => endpoint))).size;
  return (
    facts(tools.length > 0 && count(tools.length, "tool"), endpoints > 0 && count(endpoints, "endpoint")) || "Nothing"
  );
}

const toolsets: ListedKind<ToolsetVersion> = {
  noun: "Toolset",
  path: "toolsets",
  icon: Boxes,
  purpose:
    "A toolset gives tools to an agent that you already have, such as Claude Code or Cursor, over MCP. " +
    "Toolroom keeps the credentials, checks and records each call, and holds those that need approval.",
  column: { header: "Holds", width: 190, cell: describeContents },
  nameField: { hint: "It is part of the address that clients connect to.", placeholder: "shop" },
  starter: (name) => ({ name }),
  save: saveToolset,
};

export function ToolsetsPage() {
  return <DocumentList kind={toolsets} query={useQuery(toolsetsQuery(useProject()))} />;
}
