import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { PageBody, PageHeader } from "@/components/Page";
import { Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { checkKind } from "@/domain/batches/kind";
import { Spending } from "@/domain/batches/Spending";
import { DemoBadge } from "@/domain/runs/status";
import { Warnings } from "@/domain/runs/Warnings";
import { describePassRule, describeResult, promptOf } from "@/domain/suites/checks/format";
import { Progress } from "@/domain/suites/checks/Progress";
import { type Check, checkQuery, hasEnded } from "@/domain/suites/checks/queries";
import { CheckBadge } from "@/domain/suites/checks/status";
import styles from "@/domain/suites/Suites.module.css";
import { useAccess } from "@/session/access";
import { CheckActions } from "./CheckActions";
import { Results } from "./Results";

export function CheckPage() {
  const { name, id } = useParams({ from: "/shell/suites/$name/checks/$id" });
  const { project, canEdit } = useAccess();
  const query = useQuery(checkQuery(project, id));
  const check = query.data;
  const parent =
    check?.suite_version === 0 ? (
      <Link to="/suites">Suites</Link>
    ) : (
      <Link to="/suites/$name" params={{ name }}>
        {name}
      </Link>
    );
  return (
    <>
      <PageHeader title={id} parent={parent} detail={check && <CheckBadge check={check} />}>
        {check && canEdit && <CheckActions check={check} />}
      </PageHeader>
      <Loaded query={query}>
        {(check) => (
          <PageBody key={id}>
            <Overview check={check} />
            <Results check={check} />
          </PageBody>
        )}
      </Loaded>
    </>
  );
}

function Overview({ check }: { check: Check }) {
  const unjudged = check.cases - check.passed_cases - check.failed_cases;
  return (
    <div className={styles.card}>
      <div className={styles.head}>
        <h2>{describeResult(check)}</h2>
        {unjudged > 0 && (
          <span className="muted">
            {unjudged.toLocaleString("en")} {hasEnded(check) ? "not judged" : "to go"}
          </span>
        )}
        <Time at={check.created_at} />
      </div>
      <Progress check={check} />
      <p className="muted">
        {check.suite_version === 0
          ? `The file of ${check.suite}, against `
          : `Version ${check.suite_version} of ${check.suite}. `}
        {promptOf(check)} on {check.model}, with {check.tools} tools. {describePassRule(check.repeat, check.pass_rate)}{" "}
        <DemoBadge model={check.model} />
      </p>
      <Spending batch={check} kind={checkKind} />
      <Warnings warnings={check.warnings} />
    </div>
  );
}
