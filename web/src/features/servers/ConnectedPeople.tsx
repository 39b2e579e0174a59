import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plug } from "lucide-react";
import { api, body, cursorPaging, type Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { StatusBadge } from "@/components/Badge";
import { PageBody, Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Empty, Loaded } from "@/components/States";
import { type Column, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { connectionStatuses } from "@/domain/connections/connection";
import { DisconnectButton } from "@/domain/connections/DisconnectButton";
import { nameUser } from "@/domain/connections/usePersonName";
import { at, type Endpoint, endpointsKey } from "./endpoint";

type Person = Schemas["EndpointConnectedPerson"];

/** Who has a login of their own for an endpoint. It is for admins. */
export function ConnectedPeople({ endpoint }: { endpoint: Endpoint }) {
  const path = { ref: endpoint.id };
  const people = useInfiniteQuery({
    queryKey: [...endpointsKey, endpoint.id, "connections"],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/endpoints/{ref}/connections", { params: { path, query: { cursor, limit: 100 } } })),
    ...cursorPaging,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    staleTime: 0,
  });
  const description = (
    <>
      Members connect under <Link to="/connections">Connections</Link>, or from a call that waits for them. When you
      test this endpoint, refresh it or try a tool, your own account is used.
    </>
  );
  const disconnectAll = Boolean(people.data?.length) && (
    <DisconnectButton
      label="Disconnect everyone"
      what={`everyone from ${endpoint.name}`}
      consequence="Toolroom forgets every login and key for it, yours too. Each person's calls then wait until they have connected again. Nothing is revoked at the service."
      disconnect={() => api.DELETE("/api/v1/endpoints/{ref}/oauth", at(endpoint.id))}
    />
  );
  return (
    <PageBody>
      <Section title="Who is connected" description={description} actions={disconnectAll}>
        <Loaded query={people}>
          {(rows) =>
            rows.length > 0 ? (
              <Table label="Connected people" columns={columnsFor(endpoint)} rows={rows} rowKey={({ id }) => id} />
            ) : (
              <Empty icon={Plug} title="Nobody is connected" />
            )
          }
        </Loaded>
        <ShowMore pages={people}>Show more</ShowMore>
      </Section>
    </PageBody>
  );
}

function columnsFor({ id: ref, name }: Endpoint): Column<Person>[] {
  const disconnect = ({ id, member, on_behalf_of = "" }: Person) => (
    <DisconnectButton
      what={`${member?.name ?? nameUser(on_behalf_of)} from ${name}`}
      consequence="Toolroom forgets their login or key, and their calls wait until they have connected again. It is not revoked at the service."
      disconnect={() => api.DELETE("/api/v1/endpoints/{ref}/connections/{id}", { params: { path: { ref, id } } })}
    />
  );
  return [
    {
      header: "Person",
      cell: ({ member, on_behalf_of, project }) => (
        <TitleCell detail={member?.email ?? `An application's user, in ${project}`}>
          {member?.name ?? on_behalf_of}
        </TitleCell>
      ),
    },
    {
      header: "Status",
      width: 120,
      cell: ({ status, error = "" }) => (
        <span title={sentence(error)}>
          <StatusBadge {...connectionStatuses[status]} />
        </span>
      ),
    },
    { header: "Connected", width: 130, cell: ({ connected_at }) => connected_at && <Time at={connected_at} /> },
    { header: "Actions", hideHeader: true, width: 136, align: "end", cell: disconnect },
  ];
}
