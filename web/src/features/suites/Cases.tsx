import clsx from "clsx";
import { useMemo, useState } from "react";
import type { Schemas } from "@/api/client";
import { asText } from "@/api/json";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody } from "@/components/Dialog";
import { matching } from "@/components/filters/search";
import { count } from "@/components/format";
import { SearchInput } from "@/components/Input";
import { Section } from "@/components/Page";
import { type Column, Table } from "@/components/Table";
import { toYAML } from "@/domain/documents/yaml";
import styles from "@/domain/suites/Suites.module.css";
import { describeExpectations } from "./expectations";

type Case = Schemas["SuiteCase"];

const pageSize = 50;

function variablesOf({ variables = {} }: Case): string[] {
  return Object.entries(variables).map(([name, value]) => `${name}: ${asText(value)}`);
}

export function Cases({ cases }: { cases: Case[] }) {
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(pageSize);
  const [open, setOpen] = useState<Case>();
  const found = useMemo(() => matching(cases, search, ({ name = "" }) => name), [cases, search]);
  const columns: Column<Case>[] = [
    {
      header: "Name",
      width: 190,
      cell: (row) => (
        <button type="button" className={clsx("truncate", styles.case)} onClick={() => setOpen(row)}>
          {row.name}
        </button>
      ),
    },
    { header: "Variables", width: 210, cell: (row) => <Phrases of={variablesOf(row)} /> },
    { header: "Expects", cell: (row) => <Phrases of={describeExpectations(row.expect)} /> },
  ];
  return (
    <Section
      title="Cases"
      description={`${search ? `${found.length.toLocaleString("en")} of ` : ""}${count(cases.length, "case")}`}
      actions={<SearchInput label="Find a case" value={search} onValue={setSearch} />}
    >
      {found.length > 0 && (
        <Table label="Cases" columns={columns} rows={found.slice(0, shown)} rowKey={({ name = "" }) => name} />
      )}
      {found.length > shown && (
        <Button className={styles.more} onClick={() => setShown(shown + pageSize)}>
          Show more cases
        </Button>
      )}
      {open && (
        <Dialog size="lg" title={open.name ?? ""} onClose={() => setOpen(undefined)}>
          <DialogBody>
            <CodeBlock everyLine language="text" code={toYAML(open)} />
          </DialogBody>
        </Dialog>
      )}
    </Section>
  );
}

/** Shows as much of some phrases as two lines hold. */
function Phrases({ of }: { of: string[] }) {
  return <div className={styles.phrases}>{of.join(" · ").slice(0, 400)}</div>;
}
