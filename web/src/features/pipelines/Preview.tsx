import { useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/shell/access";
import { promptQuery } from "../prompts/queries";
import { AssignmentForm } from "../queue/AssignmentForm";
import type { Answer } from "../queue/answer";
import { useBuilding } from "./context";
import { type PipelineField, type PipelineNode, readsOf } from "./document";
import { previewOf } from "./sample";

export function contributorAt({ kind }: PipelineNode): string {
  return kind === "review" ? "reviewer" : "tasker";
}

/** The form that the person at a node gets. What is typed into it goes nowhere. */
export function Preview({ node }: { node: PipelineNode }) {
  const project = useProject();
  const { pipeline, sample } = useBuilding();
  const [answer, setAnswer] = useState<Answer>({});
  const refs = [...new Set(node.fields?.flatMap(({ prompt }) => (typeof prompt === "string" ? [prompt] : [])))];
  const saved = useQueries({ queries: refs.map((ref) => promptQuery(project, ref)) });
  const reads = ({ prompt }: PipelineField) =>
    readsOf(typeof prompt === "string" ? saved[refs.indexOf(prompt)]?.data?.document : prompt);

  const assignment = {
    kind: node.kind === "review" ? ("review" as const) : ("subtask" as const),
    instructions: node.instructions ?? "",
    fields: previewOf(pipeline, node, sample, reads),
  };
  return <AssignmentForm assignment={assignment} answer={answer} onAnswer={setAnswer} />;
}
