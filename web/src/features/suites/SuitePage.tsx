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
import { type SuiteVersion, suiteQuery } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useAccess } from "@/session/access";
import { Cases } from "./Cases";
import { RecentChecks } from "./checks/RecentChecks";
import { RunDialog } from "./checks/RunDialog";
import { EditDialog } from "./EditDialog";
import { ExportMenu } from "./ExportMenu";
import { OwnCopyNotice } from "./OwnCopyNotice";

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
        {query.data && <ExportMenu suite={query.data.document} />}
        {query.data && canEdit && <Actions saved={query.data} />}
      </PageHeader>
      <Loaded query={query}>
        {(saved) => (
          <PageBody key={saved.id}>
            <Overview saved={saved} />
            <OwnCopyNotice saved={saved} />
            <RecentChecks suite={saved} />
            <Cases cases={saved.document.cases ?? []} />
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
  const { description, prompt, model, repeat, pass_rate } = saved.document;
  return (
    <div className={styles.stack}>
      {description && <p className={styles.text}>{description}</p>}
      <p className="muted">
        Tests{" "}
        {typeof prompt === "string" ? (
          <Link to="/prompts/$name" params={{ name: saved.prompt }}>
            {prompt}
          </Link>
        ) : (
          "a prompt of its own"
        )}
        {model && ` on ${model}`}. {describePassRule(repeat ?? 1, pass_rate ?? 1)}
      </p>
    </div>
  );
}
