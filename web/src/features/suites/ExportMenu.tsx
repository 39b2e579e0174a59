import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Button } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { downloadYAML } from "@/domain/documents/download";
import { promptQuery } from "@/domain/prompts/queries";
import type { Suite } from "@/domain/suites/queries";
import { useProject } from "@/session/access";

/** Gives the file that `toolroom check` reads. One that names a saved prompt needs this server. */
export function ExportMenu({ suite }: { suite: Suite }) {
  const project = useProject();
  const client = useQueryClient();
  const download = useMutation({
    async mutationFn(inlined?: string) {
      const prompt = inlined ? (await client.fetchQuery(promptQuery(project, inlined))).document : suite.prompt;
      await downloadYAML(`${suite.name}.suite`, { ...suite, prompt });
    },
    onError: toastError,
  });
  const { prompt } = suite;
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <MenuItem onSelect={() => download.mutate(undefined)}>YAML</MenuItem>
      {typeof prompt === "string" && (
        <MenuItem onSelect={() => download.mutate(prompt)}>YAML with a copy of the prompt</MenuItem>
      )}
    </Menu>
  );
}
