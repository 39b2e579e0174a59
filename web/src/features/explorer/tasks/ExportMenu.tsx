import { Download } from "lucide-react";
import { createQuerySerializer } from "openapi-fetch";
import { download } from "@/api/download";
import type { operations } from "@/api/schema";
import { Button } from "@/components/Button";
import { Menu, MenuItem, MenuSeparator } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { useProject } from "@/session/access";
import { isNarrowed, type TaskFilter } from "../filters";
import type { Pipeline } from "../PipelineTab";
import { llmFieldNames } from "./layout";

type Query = operations["exportTasks"]["parameters"]["query"];

export function ExportMenu({ pipeline, filter }: { pipeline: Pipeline; filter: TaskFilter }) {
  const project = useProject();
  const generated = llmFieldNames(pipeline.document);
  const item = (label: string, query: Query) => (
    <MenuItem key={label} onSelect={() => exportTasks(pipeline.id, { project, ...filter, ...query })}>
      {label}
    </MenuItem>
  );
  return (
    <Menu trigger={<Button icon={Download}>{isNarrowed(filter) ? "Export matches" : "Export"}</Button>}>
      {item("CSV", { format: "csv" })}
      {item("Excel", { format: "xlsx" })}
      {item("JSON Lines", { format: "jsonl" })}
      {generated.length > 0 && <MenuSeparator />}
      {generated.length > 0 && item("OpenAI fine-tuning", { format: "openai" })}
      {generated.length > 1 &&
        generated.map((field) => item(`OpenAI fine-tuning, only ${field}`, { format: "openai", field }))}
    </Menu>
  );
}

function exportTasks(pipelineID: string, query: Query) {
  download(`/api/v1/pipelines/${pipelineID}/export?${createQuerySerializer<Query>()(query)}`).catch(toastError);
}
