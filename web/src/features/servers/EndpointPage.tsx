import { useQuery, useQueryClient } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { CircleCheck } from "lucide-react";
import { sentence } from "@/api/problem";
import { endpointsQuery } from "@/api/queries";
import { PageHeader } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { Tabs } from "@/components/Tabs";
import { Changes } from "@/domain/changes/Changes";
import { useAccess } from "@/session/access";
import { ConnectedPeople } from "./ConnectedPeople";
import { EndpointActions } from "./EndpointActions";
import styles from "./EndpointPage.module.css";
import { ActiveSwitch, EndpointStatus } from "./EndpointStatus";
import { EndpointSummary } from "./EndpointSummary";
import { type Endpoint, endpointsKey, getEndpoint } from "./endpoint";
import { SignInProvider } from "./SignIn";
import { ToolBrowser } from "./ToolBrowser";

const route = getRouteApi("/shell/servers/$ref");

export function EndpointPage() {
  const { ref } = route.useParams();
  const navigate = route.useNavigate();
  const { admin } = useAccess();
  const client = useQueryClient();
  const query = useQuery({
    queryKey: [...endpointsKey, ref],
    queryFn: () => getEndpoint(ref),
    placeholderData: () => client.getQueryData(endpointsQuery.queryKey)?.find(({ id }) => id === ref),
  });
  const endpoint = query.data;
  return (
    <SignInProvider>
      <PageHeader
        parent={<Link to="/servers">MCP Servers</Link>}
        title={endpoint?.name ?? "Endpoint"}
        detail={endpoint && <EndpointStatus endpoint={endpoint} />}
      >
        {endpoint && admin && (
          <>
            <ActiveSwitch endpoint={endpoint} />
            <div className={styles.actions}>
              <EndpointActions endpoint={endpoint} onDeleted={() => navigate({ to: "/servers" })} />
            </div>
          </>
        )}
      </PageHeader>
      <Loaded query={query}>{(endpoint) => <Details endpoint={endpoint} />}</Loaded>
    </SignInProvider>
  );
}

function Details({ endpoint }: { endpoint: Endpoint }) {
  const { tab: asked, tool, change } = route.useSearch();
  const { admin } = useAccess();
  const { per_person, connections = 0 } = endpoint.auth;
  const navigate = route.useNavigate();
  const tabs = [
    { value: "tools", label: `Tools (${endpoint.tool_count.toLocaleString("en")})` },
    { value: "warnings", label: `Warnings (${endpoint.warnings.length.toLocaleString("en")})` },
    { value: "changes", label: "Changes" },
    ...(admin && per_person
      ? [{ value: "connections", label: `Connections (${connections.toLocaleString("en")})` } as const]
      : []),
  ] as const;
  const tab = tabs.find(({ value }) => value === asked)?.value ?? "tools";
  return (
    <>
      <EndpointSummary endpoint={endpoint} />
      <Tabs
        label="What was discovered"
        className={styles.tabs}
        options={tabs}
        value={tab}
        onValue={(tab) => navigate({ search: { tool, tab: tab === "tools" ? undefined : tab }, replace: true })}
      >
        {tab === "tools" && <ToolBrowser endpoint={endpoint} chosen={tool} />}
        {tab === "warnings" && <Warnings endpoint={endpoint} />}
        {tab === "connections" && <ConnectedPeople endpoint={endpoint} />}
        {tab === "changes" && (
          <Changes
            source={{ of: "endpoints", ref: endpoint.id }}
            chosen={change ?? endpoint.latest_change?.id}
            onChoose={(change) => navigate({ search: { tab, change }, replace: true })}
          />
        )}
      </Tabs>
    </>
  );
}

function Warnings({ endpoint }: { endpoint: Endpoint }) {
  if (endpoint.warnings.length === 0) {
    return (
      <Empty icon={CircleCheck} title="No warnings">
        Whatever an import has to leave out or mend is listed here.
      </Empty>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
    <ul className={styles.warnings} aria-label="Warnings" tabIndex={0}>
      {endpoint.warnings.map(({ location, message }) => (
        <li key={location + message}>
          <code>{location}</code>
          <p className="muted">{sentence(message)}</p>
        </li>
      ))}
    </ul>
  );
}
