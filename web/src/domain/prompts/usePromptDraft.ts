import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import { hasStatus } from "@/api/problem";
import { toast } from "@/components/Toast";
import { type Draft, useDocumentDraft } from "@/domain/documents/drafts/useDocumentDraft";
import { documentWithCopies } from "@/domain/documents/toolCopies";
import { useProject } from "@/session/access";
import type { PromptDocument, PromptVersion } from "./document";
import { copyOf, copyStatus, isCopy, withCopies } from "./links";
import { promptQuery, savePrompt } from "./queries";
import { useLinkTargets } from "./useLinkTargets";

/** Returns a saved prompt with the person's unsaved changes, and the mutation that saves them. */
export function usePromptDraft(saved: PromptVersion) {
  const project = useProject();
  const client = useQueryClient();
  // A draft holds no credential: each tool enters it through the server's check, which makes secrets of them.
  const { markSaved, followName, ...draft } = useDocumentDraft(saved);
  const { changedLinks, ofDeleted, current } = useLinks(saved, draft.document);
  // A link to a tool that is gone would keep the draft from being run or saved.
  const document = useMemo(() => withCopies(draft.document, ofDeleted), [draft.document, ofDeleted]);

  const { queryKey } = promptQuery(project, saved.name);
  const save = useMutation({
    mutationFn: ({ document, base }: Draft<PromptDocument>) => savePrompt(project, document, base, saved.id),
    onMutate: () => draft.document,
    onSuccess(version, _sent, edits) {
      client.setQueryData(queryKey, version);
      client.invalidateQueries({ queryKey: ["prompts"] });
      markSaved(edits, version.version);
      toast(`Saved version ${version.version}`);
    },
    async onError(error) {
      if (hasStatus(error, 409)) {
        await client.invalidateQueries({ queryKey });
        followName(client.getQueryData(queryKey));
      }
    },
  });

  return {
    ...draft,
    document,
    /** The document with a copy of the tool beside each link. Until it is edited, these are the version's own. */
    forExport: () => (draft.edited ? withCopies(document, current) : documentWithCopies(saved)),
    changedLinks,
    /** Whether running the document would differ from running the saved version. */
    unsaved: draft.edited || changedLinks.length > 0,
    save,
  };
}

/** Compares a version's copies of its linked tools with the project's tools. */
function useLinks(saved: PromptVersion, edited: PromptDocument) {
  const targets = useLinkTargets([...(saved.document.tools ?? []), ...(edited.tools ?? [])]);
  return useMemo(() => {
    const copies = (status: ReturnType<typeof copyStatus>) =>
      (documentWithCopies(saved).tools ?? [])
        .filter(isCopy)
        .filter((copy) => targets && copyStatus(copy, targets) === status);
    const follows = (name: string) => saved.document.tools?.some((tool) => tool.link === name && !isCopy(tool));
    return {
      /** Names the tools of which the next version would get a newer copy. */
      changedLinks: copies("changed")
        .map(({ link = "" }) => link)
        .filter(follows),
      ofDeleted: copies("deleted"),
      current: [...(targets ?? [])].map(([link, target]) => copyOf(link, target)),
    };
  }, [saved, targets]);
}
