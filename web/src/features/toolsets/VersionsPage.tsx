import { getRouteApi, Link } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { PageHeader } from "@/components/Page";
import { documentWithCopies } from "@/domain/documents/toolCopies";
import type { DocumentKind } from "@/domain/documents/versions/kind";
import { Versions } from "@/domain/documents/versions/Versions";
import { getToolset, saveToolset, type ToolsetVersion } from "@/domain/toolsets/queries";
import { TokensFor } from "./TokensFor";

const route = getRouteApi("/shell/toolsets/$name/versions");

const toolsets: DocumentKind<ToolsetVersion> = {
  path: "toolsets",
  get: getToolset,
  documentOf: documentWithCopies,
  restore: (project, version) => saveToolset(project, documentWithCopies(version), version.latest_version, version.id),
  labelEffect: (ref) => `Clients of ${ref} will get this version.`,
  unlabelEffect: (ref) => `Clients of ${ref} will be refused.`,
  LabelDependents: TokensFor,
};

export function VersionsPage() {
  const { name } = route.useParams();
  const parents = (
    <>
      <Link to="/toolsets">Toolsets</Link>
      <ChevronRight aria-hidden />
      <Link to="/toolsets/$name" params={{ name }} activeOptions={{ exact: true }}>
        {name}
      </Link>
    </>
  );
  return (
    <>
      <PageHeader title="Versions" parent={parents} />
      <Versions kind={toolsets} name={name} search={route.useSearch()} />
    </>
  );
}
