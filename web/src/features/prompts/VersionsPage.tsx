import { getRouteApi, Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { PageHeader } from "@/components/Page";
import { standaloneOf } from "@/domain/documents/selfContained";
import type { Kind } from "@/domain/documents/versions/kind";
import { LabelDialog } from "@/domain/documents/versions/LabelDialog";
import { Versions } from "@/domain/documents/versions/Versions";
import type { Version } from "@/domain/prompts/document";
import { getPrompt, savePrompt } from "@/domain/prompts/queries";
import { LabelChecks, useStandings } from "@/domain/suites/LabelChecks";
import { LabelDependents } from "./PromptDependents";

const route = getRouteApi("/shell/prompts/$name/versions");

const prompts: Kind<Version> = {
  path: "prompts",
  get: getPrompt,
  documentOf: standaloneOf,
  restore: (project, version) => savePrompt(project, standaloneOf(version), version.latest_version, version.id),
  labelEffect: (ref) => `Runs of ${ref} will use this version.`,
  unlabelEffect: (ref) => `New runs of ${ref} will be refused.`,
  LabelDialog: CheckedLabelDialog,
  LabelDependents,
};

export function VersionsPage() {
  const { name } = route.useParams();
  const parents = (
    <>
      <Link to="/prompts">Prompts</Link>
      <ChevronRight aria-hidden />
      <Link to="/prompts/$name" params={{ name }} activeOptions={{ exact: true }}>
        {name}
      </Link>
    </>
  );
  return (
    <>
      <PageHeader title="Versions" parent={parents} />
      <Versions kind={prompts} name={name} search={route.useSearch()} />
    </>
  );
}

/** Shows how the prompt's suites did on a version before a label is pointed at it. */
function CheckedLabelDialog({ version, onClose }: { version: Version; onClose: () => void }) {
  const { failing, ...suites } = useStandings(version);
  return (
    <LabelDialog kind={prompts} version={version} risky={failing} onClose={onClose}>
      <LabelChecks version={version} {...suites} />
    </LabelDialog>
  );
}
