import type { Schemas } from "@/api/client";
import { printJSON } from "@/api/json";
import { Badge } from "@/components/Badge";
import { count, facts } from "@/components/format";
import { Section } from "@/components/Page";
import { type Column, Table } from "@/components/Table";
import { Notes } from "@/domain/rows/Notes";
import type { SuiteVersion } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { describeInputs, describeMockAnswer, describeMockCalls, describeScore, describeVariant } from "./describe";
import { describeExpectations } from "./expectations";
import { Phrases } from "./Phrases";

// The parts that a suite may have beside its cases. Each shows nothing if the suite lacks it.

type Variant = Schemas["SuiteVariant"];
type Mock = Schemas["SuiteMock"];
type Score = Schemas["Score"];

const nameWidth = 230;

export function Variants({ variants = [] }: { variants?: Variant[] }) {
  const columns: Column<Variant>[] = [
    {
      header: "Name",
      width: nameWidth,
      cell: (variant) => (
        <div className={styles.named}>
          <span className="truncate">{variant.name}</span>
          {variant === variants[0] && <Badge>baseline</Badge>}
        </div>
      ),
    },
    { header: "Runs", cell: (variant) => <Phrases of={[describeVariant(variant)]} /> },
  ];
  return (
    variants.length > 0 && (
      <Section
        title="Variants"
        description={variants.length > 1 && "Each is compared with the baseline, case by case."}
      >
        <Table label="Variants" columns={columns} rows={variants} rowKey={({ name }) => name} />
      </Section>
    )
  );
}

export function LiveBadge() {
  return <Badge tone="warning">Live</Badge>;
}

const mockColumns: Column<Mock>[] = [
  {
    header: "Tool",
    width: nameWidth,
    cell: ({ tool, live }) => (
      <div className={styles.named}>
        <span className="truncate">{tool}</span>
        {live && <LiveBadge />}
      </div>
    ),
  },
  { header: "Calls", cell: (mock) => <Phrases of={[describeMockCalls(mock)]} /> },
  { header: "Answer", cell: (mock) => <Phrases of={[describeMockAnswer(mock)]} /> },
];

export function MockTable({ mocks }: { mocks: Mock[] }) {
  return <Table label="Mocks" columns={mockColumns} rows={mocks} rowKey={(mock) => String(mocks.indexOf(mock))} />;
}

export function Mocks({ suite: { mocks = [], until } }: { suite: Schemas["Suite"] }) {
  const description =
    until === "first_calls"
      ? "None is used, as a try ends before its calls are made."
      : "The first that fits takes a call for which its case has no result.";
  return (
    mocks.length > 0 && (
      <Section title="Mocks" description={description}>
        <MockTable mocks={mocks} />
      </Section>
    )
  );
}

const scoreColumns: Column<Score>[] = [
  { header: "Name", width: nameWidth, cell: ({ name }) => <span className={styles.named}>{name}</span> },
  { header: "Given by", cell: (score) => <Phrases of={[describeScore(score)]} /> },
  {
    header: "A try fails",
    width: 130,
    cell: ({ min }) => (
      <span className="muted">{min === undefined || min === null ? "Never" : `Below ${printJSON(min)}`}</span>
    ),
  },
];

export function Scores({ scores = [] }: { scores?: Score[] }) {
  return (
    scores.length > 0 && (
      <Section title="Scores">
        <Table label="Scores" columns={scoreColumns} rows={scores} rowKey={({ name }) => name} />
      </Section>
    )
  );
}

export function Rows({ saved: { document, row_cases = 0, warnings } }: { saved: SuiteVersion }) {
  const { rows } = document;
  if (!rows) {
    return null;
  }
  const sheet = rows.sheet ? `the sheet ${rows.sheet} of ` : "";
  const columns = Object.entries(rows.columns ?? {}).map(([name, heading]) => `{{${name}}} is “${heading}”`);
  const details = Object.entries({
    Columns: facts(...columns),
    Tags: facts(...(rows.tags ?? [])),
    Given: facts(...describeInputs(rows)),
    Expects: facts(...describeExpectations(rows.expect)),
  }).filter(([, text]) => text);
  return (
    <Section title="Rows" description={`${count(row_cases, "case")} from ${sheet}${rows.file}, one for each row.`}>
      {details.length > 0 && (
        <dl className={styles.details}>
          {details.map(([term, text]) => (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
      <Notes notes={warnings} />
    </Section>
  );
}
