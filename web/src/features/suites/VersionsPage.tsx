import { getRouteApi, Link } from "@tanstack/react-router";
import { ChevronRight, Play } from "lucide-react";
import { DialogButton } from "@/components/DialogButton";
import { PageHeader } from "@/components/Page";
import type { DocumentKind } from "@/domain/documents/versions/kind";
import { Versions } from "@/domain/documents/versions/Versions";
import { getSuite, type SuiteVersion, saveSuite } from "@/domain/suites/queries";
import { RunDialog } from "./checks/RunDialog";

const route = getRouteApi("/shell/suites/$name/versions");

const suites: DocumentKind<SuiteVersion> = {
  path: "suites",
  get: getSuite,
  documentOf: ({ document }) => document,
  restore: (project, { document, latest_version, id }) => saveSuite(project, document, latest_version, id),
  labelEffect: (ref) => `Checks of ${ref} will run this version.`,
  unlabelEffect: (ref) => `New checks of ${ref} will be refused.`,
  Actions: RunButton,
};

export function VersionsPage() {
  const { name } = route.useParams();
  const parents = (
    <>
      <Link to="/suites">Suites</Link>
      <ChevronRight aria-hidden />
      <Link to="/suites/$name" params={{ name }} activeOptions={{ exact: true }}>
        {name}
      </Link>
    </>
  );
  return (
    <>
      <PageHeader title="Versions" parent={parents} />
      <Versions kind={suites} name={name} search={route.useSearch()} />
    </>
  );
}

function RunButton({ version }: { version: SuiteVersion }) {
  return (
    <DialogButton label="Run" icon={Play}>
      {(close) => <RunDialog saved={version} suite={`${version.name}@${version.version}`} onClose={close} />}
    </DialogButton>
  );
}
