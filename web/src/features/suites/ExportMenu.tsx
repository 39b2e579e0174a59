import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Button } from "@/components/Button";
import { Menu, MenuItem } from "@/components/Menu";
import { toastError } from "@/components/Toast";
import { promptQuery } from "@/domain/prompts/queries";
import { exactReference, getSuite, type Suite, type SuiteVersion } from "@/domain/suites/queries";
import { useProject } from "@/session/access";
import { baseName, downloadRows, downloadSuite } from "./download";

/** Gives the files that `toolroom check` reads. A suite that names a saved prompt needs this server. */
export function ExportMenu({ saved }: { saved: SuiteVersion }) {
  const project = useProject();
  const client = useQueryClient();
  const download = useMutation({
    mutationFn: async (save: (whole: Suite) => unknown) =>
      save((await getSuite(project, exactReference(saved))).document),
    onError: toastError,
  });
  const asItIs = (suite: Suite) => downloadSuite(`${suite.name}.suite`, suite);

  async function withCopy<Holder extends Pick<Suite, "prompt">>(holder: Holder): Promise<Holder> {
    const { prompt } = holder;
    return typeof prompt === "string"
      ? { ...holder, prompt: (await client.fetchQuery(promptQuery(project, prompt))).document }
      : holder;
  }

  async function withCopies(suite: Suite) {
    const variants = suite.variants && (await Promise.all(suite.variants.map(withCopy)));
    await asItIs({ ...(await withCopy(suite)), variants });
  }

  const { rows, variants = [] } = saved.document;
  const references = [saved.document, ...variants].filter(({ prompt }) => typeof prompt === "string").length;
  const files = rows ? `YAML and ${baseName(rows.file)}` : "YAML";
  const trigger = (
    <Button icon={Download} busy={download.isPending}>
      Export
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem onSelect={() => download.mutate(asItIs)}>{files}</MenuItem>
      {references > 0 && (
        <MenuItem onSelect={() => download.mutate(withCopies)}>
          {files}
          {rows && ","} with {references > 1 ? "copies of the prompts" : "a copy of the prompt"}
        </MenuItem>
      )}
      {rows && <MenuItem onSelect={() => download.mutate(downloadRows)}>Only {baseName(rows.file)}</MenuItem>}
    </Menu>
  );
}
