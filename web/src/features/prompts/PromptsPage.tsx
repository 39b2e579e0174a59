import { useQuery } from "@tanstack/react-query";
import { MessageSquareText } from "lucide-react";
import { DocumentList, type ListedKind } from "@/domain/documents/DocumentList";
import { type PromptVersion, starter } from "@/domain/prompts/document";
import { defaultModel, promptsQuery, savePrompt } from "@/domain/prompts/queries";
import { DemoBadge } from "@/domain/runs/status";
import { useProject } from "@/session/access";

const prompts: ListedKind<PromptVersion> = {
  noun: "Prompt",
  path: "prompts",
  icon: MessageSquareText,
  purpose: "A prompt is a model, messages and the tools that it may call.",
  column: {
    header: "Model",
    width: 210,
    cell: ({ document: { model } }) => (
      <>
        {model} <DemoBadge model={model} />
      </>
    ),
  },
  searchText: ({ document }) => document.model,
  nameField: { hint: "The API and the command line run it by this name.", placeholder: "order-support" },
  starter: (name, others) => starter(name, defaultModel(others)),
  save: savePrompt,
};

export function PromptsPage() {
  return <DocumentList kind={prompts} query={useQuery(promptsQuery(useProject()))} />;
}
