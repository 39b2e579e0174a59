import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { FileSpreadsheet, FileUp, FlaskConical } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { DialogButton } from "@/components/DialogButton";
import { PageBody, PageHeader } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { type Column, rowLink, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { promptsQuery } from "@/domain/prompts/queries";
import { describeSuiteVersion } from "@/domain/suites/checks/format";
import { checksQuery } from "@/domain/suites/checks/queries";
import { CheckBadge, CheckLink } from "@/domain/suites/checks/status";
import { type SuiteSummary, suitesQuery } from "@/domain/suites/queries";
import { useAccess, useProject } from "@/session/access";
import { describeOutcome, describeRates, describeTested } from "./describe";
import { FromFileDialog } from "./edit/FromFileDialog";
import { ImportDialog } from "./edit/ImportDialog";

const columns: Column<SuiteSummary>[] = [
  {
    header: "Suite",
    cell: ({ name, prompt }) => (
      <TitleCell detail={prompt ? <Tested name={prompt} /> : "Holds its own prompt"}>
        <Link to="/suites/$name" params={{ name }} className={rowLink}>
          {name}
        </Link>
      </TitleCell>
    ),
  },
  { header: "Latest check", width: 380, cell: (suite) => <LatestCheck suite={suite} /> },
  { header: "Cases", width: 84, align: "end", cell: ({ cases }) => cases.toLocaleString("en") },
  { header: "Updated", width: 124, align: "end", cell: (suite) => <Time at={suite.updated_at} /> },
];

export function SuitesPage() {
  const { project, canEdit } = useAccess();
  const suites = useQuery(suitesQuery(project));
  return (
    <>
      <PageHeader title="Suites">
        {canEdit && (
          <>
            <DialogButton label="Import YAML" icon={FileUp}>
              {(close) => <ImportDialog onClose={close} />}
            </DialogButton>
            <DialogButton label="New from a file" icon={FileSpreadsheet}>
              {(close) => <FromFileDialog onClose={close} />}
            </DialogButton>
          </>
        )}
      </PageHeader>
      <PageBody>
        <Loaded query={suites}>
          {(rows) =>
            rows.length > 0 ? (
              <Table label="Suites" columns={columns} rows={rows} rowKey={({ id }) => id} />
            ) : (
              <NoSuites />
            )
          }
        </Loaded>
      </PageBody>
    </>
  );
}

function NoSuites() {
  const link = (
    <Link to="/runs" className={buttonClass()}>
      Go to Runs
    </Link>
  );
  return (
    <Empty icon={FlaskConical} title="No suites yet" action={link}>
      A suite replays runs against a changed prompt or model. To make one, an owner ticks runs or filters a pipeline's
      tasks, and presses Save as suite, or begins with a file that has a row for each case.
    </Empty>
  );
}

/** Names a suite's saved prompt, with the version that it has come to. */
function Tested({ name }: { name: string }) {
  const { data: prompts } = useQuery(promptsQuery(useProject()));
  if (!prompts) {
    return `Tests ${name}`;
  }
  const latest = prompts.find((prompt) => prompt.name === name);
  return latest ? `Tests ${name}, now at v${latest.version}` : `Cannot run: ${name} is deleted`;
}

function LatestCheck({ suite }: { suite: SuiteSummary }) {
  const { data, error } = useQuery(checksQuery(useProject(), { suite: suite.name, limit: 1 }));
  const [check] = data ?? [];
  if (!check || check.prompt_deleted) {
    return <span className="muted">{data ? "Not checked" : error?.message}</span>;
  }
  return (
    <TitleCell detail={check.variants.length > 1 ? describeRates(check) : describeTested(check)}>
      <CheckLink check={check}>
        <CheckBadge check={check} />{" "}
        <span className="muted">{describeSuiteVersion(check, suite) ?? describeOutcome(check)}</span>
      </CheckLink>
    </TitleCell>
  );
}
