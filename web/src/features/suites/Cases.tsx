import { useInfiniteQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Badge } from "@/components/Badge";
import { CodeBlock } from "@/components/code/CodeBlock";
import { Dialog, DialogBody } from "@/components/Dialog";
import { NoMatch } from "@/components/filters/NoMatch";
import { SearchBox } from "@/components/filters/SearchBox";
import { count } from "@/components/format";
import { Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Select } from "@/components/Select";
import { NotLoaded } from "@/components/States";
import { type Column, Table } from "@/components/Table";
import { toYAML } from "@/domain/documents/yaml";
import { casesQuery, type SuiteVersion } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useProject } from "@/session/access";
import { describeInputs } from "./describe";
import { describeExpectations } from "./expectations";
import { LiveBadge, MockTable } from "./Parts";
import { Phrases } from "./Phrases";

type Listed = Schemas["SuiteListedCase"];

/** Lists a suite's cases a page at a time. The server does the searching. */
export function Cases({ saved }: { saved: SuiteVersion }) {
  const [name, setName] = useState("");
  const [chosenTag, setTag] = useState("");
  const [open, setOpen] = useState<Listed>();
  const tags = new Map(Object.entries(saved.tags ?? {}));
  const tag = tags.has(chosenTag) ? chosenTag : ""; // a new version may lack it
  const query = useInfiniteQuery(casesQuery(useProject(), saved, { name: name || undefined, tag: tag || undefined }));
  const rows = query.data?.pages.flatMap(({ items }) => items);
  const columns: Column<Listed>[] = [
    { header: "Name", width: 230, cell: (row) => <NameCell row={row} onOpen={() => setOpen(row)} /> },
    { header: "Given", cell: (row) => <Phrases of={describeInputs(row.case)} /> },
    { header: "Expects", cell: (row) => <Phrases of={describeExpectations(row.case.expect)} /> },
  ];
  const tagOptions = [...tags].map(([value, cases]) => ({ value, label: `${value} (${cases.toLocaleString("en")})` }));
  const filters = (
    <div className={styles.filters}>
      {tags.size > 0 && (
        <Select
          aria-label="Tag"
          options={[{ value: "", label: "All tags" }, ...tagOptions]}
          value={tag}
          onValue={setTag}
        />
      )}
      <SearchBox label="Find a case" value={name} onValue={setName} />
    </div>
  );

  let matches = tags.get(tag)?.toLocaleString("en");
  if (name) {
    matches =
      rows && !query.isPlaceholderData
        ? `${query.hasNextPage ? "Over " : ""}${rows.length.toLocaleString("en")}`
        : undefined;
  }
  return (
    <Section
      title="Cases"
      description={`${matches ? `${matches} of ` : ""}${count(saved.cases, "case")}`}
      actions={filters}
    >
      {!rows && <NotLoaded query={query} />}
      {rows?.length === 0 && <NoMatch noun="case" by="filters" />}
      {rows && rows.length > 0 && (
        <Table label="Cases" columns={columns} rows={rows} rowKey={({ position }) => String(position)} />
      )}
      <ShowMore pages={query} className={styles.more}>
        Show more cases
      </ShowMore>
      {open && <CaseDialog listed={open} file={saved.document.rows?.file} onClose={() => setOpen(undefined)} />}
    </Section>
  );
}

function NameCell({ row, onOpen }: { row: Listed; onOpen: () => void }) {
  const { name, tags = [], mocks = [] } = row.case;
  return (
    <>
      <div className={styles.named}>
        <button type="button" className={clsx("truncate", styles.case)} onClick={onOpen}>
          {name}
        </button>
        {mocks.some(({ live }) => live) && <LiveBadge />}
      </div>
      {tags.length > 0 && <div className={clsx("truncate", styles.aside)}>{tags.join(" · ")}</div>}
    </>
  );
}

function CaseDialog({ listed, file, onClose }: { listed: Listed; file?: string; onClose: () => void }) {
  const { name = "", tags = [], mocks = [] } = listed.case;
  return (
    <Dialog
      size="lg"
      title={name}
      description={listed.from_row && `It is made from a row of ${file}.`}
      onClose={onClose}
    >
      <DialogBody>
        {tags.length > 0 && (
          <div className={styles.badges}>
            {tags.map((tag) => (
              <Badge key={tag}>{tag}</Badge>
            ))}
          </div>
        )}
        {mocks.length > 0 && <MockTable mocks={mocks} />}
        <CodeBlock everyLine language="text" code={toYAML(listed.case)} />
      </DialogBody>
    </Dialog>
  );
}
