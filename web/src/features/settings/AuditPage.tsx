import { useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useState } from "react";
import { api, body, cursorPaging } from "@/api/client";
import { Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { optionsOf, Select } from "@/components/Select";
import { Empty, Loaded } from "@/components/States";
import { type Column, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { usePersonName } from "@/domain/connections/usePersonName";
import { actions, describeAction, detailsOf, type Entry, kinds } from "./audit";

const columns: Column<Entry>[] = [
  { header: "Change", cell: (entry) => <Change entry={entry} /> },
  { header: "By", width: 220, cell: ({ actor }) => actor.name },
  { header: "When", width: 130, cell: ({ created_at }) => <Time at={created_at} /> },
];

function Change({ entry }: { entry: Entry }) {
  const person = usePersonName(entry);
  return (
    <TitleCell detail={detailsOf(entry, person)}>
      <span className="muted">{describeAction(entry)}</span> {entry.target.name}
    </TitleCell>
  );
}

export function AuditPage() {
  const [kind, setKind] = useState<keyof typeof kinds | "">("");
  const [action, setAction] = useState<keyof typeof actions | "">("");
  const filter = { kind: kind || undefined, action: action || undefined };
  const entries = useInfiniteQuery({
    queryKey: ["audit", filter],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/audit", { params: { query: { ...filter, cursor, limit: 50 } } })),
    ...cursorPaging,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    staleTime: 0,
  });
  const filters = (
    <>
      <Select
        aria-label="Show changes to"
        options={[{ value: "", label: "Everything" }, ...optionsOf(kinds)]}
        value={kind}
        onValue={setKind}
      />
      <Select
        aria-label="Action"
        options={[{ value: "", label: "Any action" }, ...optionsOf(actions)]}
        value={action}
        onValue={setAction}
      />
    </>
  );
  return (
    <Section
      title="Audit log"
      description="Who changed what, newest first. It holds no secret values."
      actions={filters}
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
      <ShowMore pages={entries}>Show older changes</ShowMore>
    </Section>
  );
}
