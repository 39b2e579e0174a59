import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { CheckCheck, Square } from "lucide-react";
import { api } from "@/api/client";
import { useChange } from "@/api/useChange";
import { Button } from "@/components/Button";
import { DialogButton } from "@/components/DialogButton";
import { PageBody, PageHeader } from "@/components/Page";
import { Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { toastError } from "@/components/Toast";
import { useAccess, useProject } from "@/session/access";
import { DemoBadge } from "../../runs/status";
import { Warnings } from "../../runs/Warnings";
import styles from "../Suites.module.css";
import { AcceptDialog } from "./AcceptDialog";
import { Progress } from "./Progress";
import { type Check, checkQuery } from "./queries";
import { Results } from "./Results";
import { CheckBadge } from "./status";
import { promptOf, rule, tally } from "./words";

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
        {check && canEdit && <Actions check={check} />}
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

function Actions({ check }: { check: Check }) {
  const params = { path: { id: check.id }, query: { project: useProject() } };
  const cancel = useChange(["suite-checks"], () => api.POST("/api/v1/suite-checks/{id}/cancel", { params }));
  if (check.status === "running") {
    return (
      <Button icon={Square} busy={cancel.isPending} onClick={() => cancel.mutate(undefined, { onError: toastError })}>
        Cancel
      </Button>
    );
  }
  const hasNews = check.failed_cases > 0 || (check.tools === "live" && check.passed_cases > 0);
  return (
    hasNews &&
    check.suite_version > 0 && (
      <DialogButton label="Accept new behaviour" icon={CheckCheck}>
        {(close) => <AcceptDialog check={check} onClose={close} />}
      </DialogButton>
    )
  );
}

function Overview({ check }: { check: Check }) {
  const unjudged = check.cases - check.passed_cases - check.failed_cases;
  return (
    <div className={styles.card}>
      <div className={styles.head}>
        <h2>{tally(check)}</h2>
        {unjudged > 0 && (
          <span className="muted">
            {unjudged.toLocaleString("en")} {check.status === "running" ? "to go" : "not judged"}
          </span>
        )}
        <Time at={check.created_at} />
      </div>
      <Progress check={check} />
      <p className="muted">
        {check.suite_version === 0
          ? `The file of ${check.suite}, against `
          : `Version ${check.suite_version} of ${check.suite}. `}
        {promptOf(check)} on {check.model}, with {check.tools} tools. {rule(check.repeat, check.pass_rate)}{" "}
        <DemoBadge model={check.model} />
      </p>
      <Warnings warnings={check.warnings} />
    </div>
  );
}
