import { useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { Notice } from "@/components/Notice";
import { AssignmentForm } from "@/domain/assignments/AssignmentForm";
import type { Answer } from "@/domain/assignments/answer";
import { type PipelineField, type PipelineNode, readsOf } from "@/domain/pipelines/document";
import { promptQuery } from "@/domain/prompts/queries";
import { useProject } from "@/session/access";
import { useBuilder } from "./context";
import { previewOf } from "./sample";

/** Names the role of the person who works at a node. */
export function contributorAt({ kind }: PipelineNode): string {
  return kind === "review" ? "reviewer" : "tasker";
}

/** The form that the person at a node gets. What is typed into it goes nowhere. */
export function Preview({ node }: { node: PipelineNode }) {
  const project = useProject();
  const { pipeline, sample } = useBuilder();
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
  const withHistory = pipeline.nodes
    .flatMap(({ fields = [] }) => fields)
    .filter(({ name, tool_history }) => tool_history && assignment.fields.some((shown) => shown.name === name));
  return (
    <>
      {withHistory.length > 0 && (
        <Notice>
          The {contributorAt(node)} also sees the tool calls of {withHistory.map(({ name }) => name).join(", ")}.
        </Notice>
      )}
      <AssignmentForm assignment={assignment} answer={answer} onAnswer={setAnswer} />
    </>
  );
}
