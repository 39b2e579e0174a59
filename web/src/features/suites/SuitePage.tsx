import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { History, Pencil, Play } from "lucide-react";
import { api } from "@/api/client";
import { buttonClass } from "@/components/Button";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { count } from "@/components/format";
import { PageBody, PageHeader } from "@/components/Page";
import { Loaded } from "@/components/States";
import { describePassRule } from "@/domain/suites/checks/format";
import { LiveNotice } from "@/domain/suites/LiveNotice";
import { type SuiteVersion, suiteQuery } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useAccess } from "@/session/access";
import { Cases } from "./Cases";
import { RecentChecks } from "./checks/RecentChecks";
import { ExportMenu } from "./ExportMenu";
import { EditDialog } from "./edit/EditDialog";
import { OwnCopyNotice } from "./OwnCopyNotice";
import { Mocks, Rows, Scores, Variants } from "./Parts";
import { RunDialog } from "./run/RunDialog";

export function SuitePage() {
  const { name } = useParams({ from: "/shell/suites/$name" });
  const { project, canEdit } = useAccess();
  const query = useQuery(suiteQuery(project, name));
  return (
    <>
      <PageHeader title={name} parent={<Link to="/suites">Suites</Link>}>
        {query.data && (
          <Link to="/suites/$name/versions" params={{ name }} className={buttonClass({ variant: "ghost" })}>
            <History aria-hidden />
            Versions
          </Link>
        )}
        {query.data && <ExportMenu saved={query.data} />}
        {query.data && canEdit && <Actions saved={query.data} />}
      </PageHeader>
      <Loaded query={query}>
        {(saved) => (
          <PageBody key={saved.id}>
            <Overview saved={saved} />
            <OwnCopyNotice saved={saved} />
            <LiveNotice suite={saved} />
            <RecentChecks suite={saved} />
            <Variants variants={saved.document.variants} />
            <Mocks suite={saved.document} />
            <Scores scores={saved.document.scores} />
            <Rows saved={saved} />
            <Cases saved={saved} />
          </PageBody>
        )}
      </Loaded>
    </>
  );
}

function Actions({ saved }: { saved: SuiteVersion }) {
  const { project } = useAccess();
  const navigate = useNavigate();
  return (
    <>
      <DialogButton label="Edit" icon={Pencil}>
        {(close) => <EditDialog saved={saved} onClose={close} />}
      </DialogButton>
      <DialogButton label="Run" icon={Play} variant="primary">
        {(close) => <RunDialog saved={saved} onClose={close} />}
      </DialogButton>
      <DeleteButton
        what={saved.name}
        consequence={`Its ${count(saved.cases, "case")}, its versions and its checks are removed for good. Their runs stay.`}
        stale={["suites"]}
        remove={() => api.DELETE("/api/v1/suites/{ref}", { params: { path: { ref: saved.id }, query: { project } } })}
        onDeleted={() => navigate({ to: "/suites" })}
      />
    </>
  );
}

function Overview({ saved }: { saved: SuiteVersion }) {
  const { description, prompt, model, variants = [], until, repeat, pass_rate } = saved.document;
  const own = prompt ? "a prompt of its own" : "the prompts of its variants";
  return (
    <div className={styles.stack}>
      {description && <p className={styles.text}>{description}</p>}
      <p className="muted">
        Tests{" "}
        {typeof prompt === "string" ? (
          <Link to="/prompts/$name" params={{ name: prompt.replace(/@.*/s, "") }}>
            {prompt}
          </Link>
        ) : (
          own
        )}
        {model && ` on ${model}`}
        {variants.some((variant) => (prompt && variant.prompt) || (model && variant.model)) &&
          ", unless a variant says otherwise"}
        . {describePassRule(repeat ?? 1, pass_rate ?? 1)}
        {until === "first_calls" && " A try ends at the model's first turn, whose calls are checked and not made."}
      </p>
    </div>
  );
}
