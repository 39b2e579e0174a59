import { useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { Section } from "@/components/Page";
import { type Option, Select } from "@/components/Select";
import { Empty, Loaded } from "@/components/States";
import { type Column, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { describeGrants } from "@/features/account/grants";

type Entry = Schemas["AuditEntry"];
type Kind = Entry["target"]["kind"];

const kinds: Option<Kind | "">[] = [
  { value: "", label: "Everything" },
  { value: "endpoint", label: "Endpoints" },
  { value: "provider", label: "Providers" },
  { value: "secret", label: "Secrets" },
  { value: "project", label: "Projects" },
  { value: "person", label: "People" },
  { value: "invitation", label: "Invitations" },
  { value: "token", label: "API tokens" },
];

const verbs: Record<Entry["action"], string> = {
  create: "Added",
  update: "Changed",
  delete: "Deleted",
  refresh: "Refreshed",
  connect: "Began a sign-in for",
  disconnect: "Disconnected",
  accept: "Accepted",
  dismiss: "Dismissed",
};

const columns: Column<Entry>[] = [
  {
    header: "Change",
    cell: (entry) => (
      <TitleCell detail={details(entry)}>
        <span className="muted">
          {verbs[entry.action]} {entry.target.kind}
        </span>{" "}
        {entry.target.name}
      </TitleCell>
    ),
  },
  { header: "By", width: 220, cell: ({ actor }) => actor.name },
  { header: "When", width: 130, cell: ({ created_at }) => <Time at={created_at} /> },
];

function details({ fields, roles, project }: Entry): string {
  return [fields?.join(", "), roles && describeGrants(roles), project && `in ${project.name}`]
    .filter(Boolean)
    .join(" · ");
}

export function AuditPage() {
  const [kind, setKind] = useState<Kind | "">("");
  const entries = useInfiniteQuery({
    queryKey: ["audit", kind],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/audit", { params: { query: { kind: kind || undefined, cursor, limit: 50 } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    staleTime: 0,
  });
  const filter = <Select aria-label="Show changes to" options={kinds} value={kind} onValue={setKind} />;
  return (
    <Section
      title="Audit log"
      description="Who changed what, newest first. It holds no secret values."
      actions={filter}
    >
      <Loaded query={entries}>
        {(rows) =>
          rows.length > 0 ? (
            <Table label="Audit log" columns={columns} rows={rows} rowKey={({ id }) => id} />
          ) : (
            <Empty icon={ScrollText} title="No such changes yet" />
          )
        }
      </Loaded>
      {entries.hasNextPage && (
        <Button busy={entries.isFetchingNextPage} onClick={() => entries.fetchNextPage()}>
          Show older changes
        </Button>
      )}
    </Section>
  );
}
