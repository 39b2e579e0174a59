import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "@/components/Button";
import { facts } from "@/components/format";
import { Section } from "@/components/Page";
import { Loaded } from "@/components/States";
import { type Column, rowLink, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { describeResult, describeSuiteVersion, promptOf } from "@/domain/suites/checks/format";
import { type Check, checksQuery } from "@/domain/suites/checks/queries";
import { CheckBadge, CheckLink } from "@/domain/suites/checks/status";
import type { SuiteSummary } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useProject } from "@/session/access";

const initialRows = 5;

export function RecentChecks({ suite }: { suite: SuiteSummary }) {
  const query = useQuery(checksQuery(useProject(), { suite: suite.name }));
  const [all, setAll] = useState(false);
  const detail = (check: Check) =>
    facts(
      check.model,
      check.tools === "live" && "live tools",
      check.repeat > 1 && `${check.repeat} tries each`,
      describeSuiteVersion(check, suite),
    );
  const columns: Column<Check>[] = [
    {
      header: "Against",
      cell: (check) => (
        <TitleCell detail={detail(check)}>
          <CheckLink check={check} className={rowLink}>
            {promptOf(check)}
          </CheckLink>
        </TitleCell>
      ),
    },
    { header: "Status", width: 106, cell: (check) => <CheckBadge check={check} /> },
    { header: "Result", width: 220, cell: describeResult },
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
