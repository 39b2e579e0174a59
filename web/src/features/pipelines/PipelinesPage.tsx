import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus, Workflow } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/Badge";
import { buttonClass } from "@/components/Button";
import { NoMatch } from "@/components/filters/NoMatch";
import { matching } from "@/components/filters/search";
import { count, facts } from "@/components/format";
import { SearchInput } from "@/components/Input";
import { PageBody, PageHeader } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { type Column, rowLink, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { DraftMark } from "@/domain/documents/drafts/DraftBadges";
import type { Pipeline, PipelineVersion } from "@/domain/pipelines/document";
import { pipelinesQuery } from "@/domain/pipelines/queries";
import { useAccess } from "@/session/access";
import { kinds } from "./labels";

function countNodes({ nodes }: Pipeline): string {
  const counts = Object.keys(kinds).map((kind) => ({ kind, n: nodes.filter((node) => node.kind === kind).length }));
  return facts(...counts.map(({ kind, n }) => n > 0 && count(n, kind)));
}

const columns: Column<PipelineVersion>[] = [
  {
    header: "Name",
    cell: ({ id, name, document }) => (
      <TitleCell detail={document.description}>
        <Link to="/pipelines/$name" params={{ name }} className={rowLink}>
          {name}
        </Link>{" "}
        <DraftMark id={id} />
      </TitleCell>
    ),
  },
  { header: "Nodes", width: 230, cell: ({ document }) => <span className="muted">{countNodes(document)}</span> },
  { header: "Version", width: 72, cell: ({ version }) => <Badge>v{version}</Badge> },
  { header: "Published", width: 124, align: "end", cell: ({ created_at }) => <Time at={created_at} /> },
];

export function PipelinesPage() {
  const { project, canEdit } = useAccess();
  const pipelines = useQuery(pipelinesQuery(project));
  const [search, setSearch] = useState("");
  return (
    <>
      <PageHeader title="Pipelines">
        {Boolean(pipelines.data?.length) && <SearchInput label="Search pipelines" value={search} onValue={setSearch} />}
        {canEdit && (
          <Link to="/pipelines/@new" className={buttonClass({ variant: "primary" })}>
            <Plus aria-hidden />
            New Pipeline
          </Link>
        )}
      </PageHeader>
      <Loaded query={pipelines}>
        {(all) => (all.length > 0 ? <PipelineTable pipelines={all} search={search} /> : <NoPipelines />)}
      </Loaded>
    </>
  );
}

function NoPipelines() {
  const advice = useAccess().canEdit ? (
    <>
      Start one with New Pipeline, or choose “Use in a pipeline” in the menu of one of your{" "}
      <Link to="/prompts">prompts</Link>.
    </>
  ) : (
    "An owner of this project can add one."
  );
  return (
    <Empty icon={Workflow} title="No pipelines yet">
      A pipeline runs prompts over the rows of a file, with people to fill in and review the results. {advice}
    </Empty>
  );
}

function PipelineTable({ pipelines, search }: { pipelines: PipelineVersion[]; search: string }) {
  const rows = matching(pipelines, search, ({ name, document }) => `${name} ${document.description ?? ""}`);
  return rows.length > 0 ? (
    <PageBody>
      <Table label="Pipelines" columns={columns} rows={rows} rowKey={({ id }) => id} />
    </PageBody>
  ) : (
    <NoMatch noun="pipeline" by="search" />
  );
}
