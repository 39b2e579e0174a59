import { Download } from "lucide-react";
import { createQuerySerializer } from "openapi-fetch";
import { download } from "@/api/download";
import { Button } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { useProject } from "@/session/access";
import { type CallFilter, isNarrowed } from "../filters";
import { callParameters } from "../queries";

const formats = { csv: "CSV", xlsx: "Excel", jsonl: "JSON Lines" };

/** Downloads all the calls of a filter, loaded or not. */
export function ExportCalls({ pipeline, filter }: { pipeline?: string; filter: CallFilter }) {
  const project = useProject();
  function exportAs(format: string) {
    const query = createQuerySerializer()({ project, pipeline, ...callParameters(filter), format });
    download(`/api/v1/tool-calls/export?${query}`).catch(toastError);
  }
  return (
    <Menu trigger={<Button icon={Download}>{isNarrowed(filter) ? "Export matches" : "Export"}</Button>}>
      {Object.entries(formats).map(([format, label]) => (
        <MenuItem key={format} onSelect={() => exportAs(format)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
