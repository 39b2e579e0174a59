import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import { Button } from "@/components/Button";
import { facts } from "@/components/format";
import { Section } from "@/components/Page";
import { Loaded } from "@/components/States";
import { type Column, rowLink, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { describeSuiteVersion, promptOf } from "@/domain/suites/checks/format";
import { type Check, checksQuery } from "@/domain/suites/checks/queries";
import { CheckBadge, CheckLink } from "@/domain/suites/checks/status";
import type { SuiteSummary } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useProject } from "@/session/access";
import { describeOutcome, describeRates, describeSettings, describeTested } from "../describe";

const initialRows = 5;

export function RecentChecks({ suite }: { suite: SuiteSummary }) {
  const query = useQuery(checksQuery(useProject(), { suite: suite.name }));
  const [all, setAll] = useState(false);
  const detail = (check: Check) =>
    facts(
      ...(check.variants.length > 1
        ? [`baseline: ${promptOf(check)} on ${check.model}`]
        : [check.model, describeSettings(check.variants[0]?.settings)]),
      check.tools === "live" ? "live tools" : Boolean(check.live_tools?.length) && "live mocks",
      check.repeat > 1 && `${check.repeat} tries each`,
      describeSuiteVersion(check, suite),
    );
  const columns: Column<Check>[] = [
    {
      header: "Tested",
      cell: (check) => (
        <TitleCell detail={detail(check)}>
          <CheckLink check={check} className={rowLink}>
            {check.variants.length > 1 ? describeTested(check) : promptOf(check)}
          </CheckLink>
        </TitleCell>
      ),
    },
    { header: "Status", width: 106, cell: (check) => <CheckBadge check={check} /> },
    {
      header: "Result",
      width: 260,
      cell: (check) => (
        <div className={styles.outcome}>
          {describeOutcome(check)}
          {check.variants.length > 1 && <div className={clsx("truncate", styles.aside)}>{describeRates(check)}</div>}
        </div>
      ),
    },
    { header: "Started", width: 124, align: "end", cell: (check) => <Time at={check.created_at} /> },
  ];
  return (
    <Section title="Recent checks" description={query.data?.length === 0 && "This suite has not been run yet."}>
      <Loaded query={query}>
        {(checks) =>
          checks.length > 0 && (
            <Table
              label="Checks"
              columns={columns}
              rows={all ? checks : checks.slice(0, initialRows)}
              rowKey={({ id }) => id}
            />
          )
        }
      </Loaded>
      {!all && (query.data?.length ?? 0) > initialRows && (
        <Button className={styles.more} onClick={() => setAll(true)}>
          Show older checks
        </Button>
      )}
    </Section>
  );
}
