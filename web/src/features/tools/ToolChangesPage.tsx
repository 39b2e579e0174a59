import { getRouteApi, Link } from "@tanstack/react-router";
import { PageHeader } from "@/components/Page";
import { Changes } from "@/domain/changes/Changes";
import { useProject } from "@/session/access";

const route = getRouteApi("/shell/tools/$name/changes");

export function ToolChangesPage() {
  const { name } = route.useParams();
  const navigate = route.useNavigate();
  return (
    <>
      <PageHeader title={`Changes of ${name}`} parent={<Link to="/tools">Tools</Link>} />
      <Changes
        source={{ of: "tools", ref: name, project: useProject() }}
        chosen={route.useSearch().change}
        onChoose={(change) => navigate({ search: { change }, replace: true })}
      />
    </>
  );
}
