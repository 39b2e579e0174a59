import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { PageHeader } from "@/components/Page";
import { readCallFilter } from "../filters";
import { PipelineTab } from "../PipelineTab";
import { Calls } from "./Calls";

export function PipelineCallsPage() {
  const { name } = useParams({ from: "/shell/pipelines/$name/calls" });
  const filter = readCallFilter(useSearch({ from: "/shell/pipelines/$name/calls" }));
  const navigate = useNavigate({ from: "/pipelines/$name/calls" });
  return (
    <PipelineTab name={name}>
      {() => <Calls pipeline={name} filter={filter} onFilter={(search) => navigate({ search, replace: true })} />}
    </PipelineTab>
  );
}

export function ProjectCallsPage() {
  const filter = readCallFilter(useSearch({ from: "/shell/runs/calls" }));
  const navigate = useNavigate({ from: "/runs/calls" });
  return (
    <>
      <PageHeader title="Tool calls" parent={<Link to="/runs">Runs</Link>} />
      <Calls filter={filter} onFilter={(search) => navigate({ search, replace: true })} />
    </>
  );
}
