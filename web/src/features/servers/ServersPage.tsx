import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus, Server } from "lucide-react";
import { endpointsQuery } from "@/api/queries";
import { DialogButton } from "@/components/DialogButton";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { actionsColumn, type Column, rowLink, Table, TitleCell } from "@/components/Table";
import { IconTile } from "@/components/Tile";
import { useAccess } from "@/session/access";
import { ConnectButton, EndpointActions } from "./EndpointActions";
import { EndpointDialog } from "./EndpointDialog";
import { ActiveSwitch, EndpointStatus } from "./EndpointStatus";
import { awaitsSignIn, type Endpoint, kinds } from "./endpoint";
import { Gallery } from "./Gallery";
import { LatestChange } from "./LatestChange";
import { SignInProvider, useAfterSave } from "./SignIn";

const columns: Column<Endpoint>[] = [
  { header: "Endpoint", cell: (endpoint) => <NameCell endpoint={endpoint} /> },
  { header: "Type", width: 80, cell: ({ kind }) => <span className="muted">{kinds[kind].label}</span> },
  {
    header: "Tools",
    width: 64,
    cell: ({ tool_count }) => <span className="muted">{tool_count.toLocaleString("en")}</span>,
  },
  { header: "Status", width: 120, cell: (endpoint) => <StatusCell endpoint={endpoint} /> },
  { header: "Active", width: 64, cell: (endpoint) => <ActiveSwitch endpoint={endpoint} hideLabel /> },
];

const changed: Column<Endpoint> = { header: "Changed", width: 112, cell: (row) => <LatestChange endpoint={row} /> };
const actions = actionsColumn(4, (endpoint: Endpoint) => <EndpointActions endpoint={endpoint} />);

function columnsFor(rows: Endpoint[], admin: boolean): Column<Endpoint>[] {
  const shown = rows.some(({ latest_change }) => latest_change) ? columns.toSpliced(3, 0, changed) : columns;
  return admin ? [...shown, actions] : shown;
}

export function ServersPage() {
  const { admin } = useAccess();
  const endpoints = useQuery(endpointsQuery);
  return (
    <SignInProvider>
      <PageHeader title="MCP Servers">{admin && <AddButton />}</PageHeader>
      <PageBody>
        <Section
          title="Endpoints"
          description={`The sources of tools that prompts and toolsets can bind: MCP servers, HTTP APIs and Toolroom's own.${admin ? "" : " An admin manages them."}`}
        >
          <Loaded query={endpoints}>
            {(rows) =>
              rows.length > 0 ? (
                <Table label="Endpoints" columns={columnsFor(rows, admin)} rows={rows} rowKey={({ id }) => id} />
              ) : (
                <Empty icon={Server} title="No endpoint is open to your projects">
                  An admin can add one.
                </Empty>
              )
            }
          </Loaded>
        </Section>
        {admin && endpoints.data && <Gallery endpoints={endpoints.data} />}
      </PageBody>
    </SignInProvider>
  );
}

function AddButton() {
  const afterSave = useAfterSave("Added");
  return (
    <DialogButton label="Add Tool Endpoint" icon={Plus} variant="primary">
      {(close) => <EndpointDialog onSaved={afterSave} onClose={close} />}
    </DialogButton>
  );
}

function NameCell({ endpoint }: { endpoint: Endpoint }) {
  return (
    <TitleCell icon={<IconTile icon={kinds[endpoint.kind].icon} />} detail={endpoint.url || endpoint.command}>
      <Link to="/servers/$ref" params={{ ref: endpoint.id }} className={rowLink}>
        {endpoint.name}
      </Link>
    </TitleCell>
  );
}

function StatusCell({ endpoint }: { endpoint: Endpoint }) {
  const { admin } = useAccess();
  const connectable = admin && endpoint.active && awaitsSignIn(endpoint);
  return connectable ? <ConnectButton endpoint={endpoint} /> : <EndpointStatus endpoint={endpoint} />;
}
