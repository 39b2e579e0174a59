import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { hasStatus } from "@/api/problem";
import { Button } from "@/components/Button";
import { Dialog, DialogBody, DialogFooter } from "@/components/Dialog";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Loaded } from "@/components/States";
import { toast } from "@/components/Toast";
import type { Check } from "@/domain/suites/checks/queries";
import { saveSuite } from "@/domain/suites/queries";
import styles from "@/domain/suites/Suites.module.css";
import { useProject } from "@/session/access";

type Update = Schemas["SuiteUpdate"];

const maxNamed = 10;

/** Saves a version of a suite whose failed cases expect what a check saw, after naming the cases that change. */
export function AcceptDialog({ check, onClose }: { check: Check; onClose: () => void }) {
  const project = useProject();
  const navigate = useNavigate();
  const params = { path: { id: check.id }, query: { project } };
  const query = useQuery({
    queryKey: ["suite-update", project, check.id],
    queryFn: () => body(exactAPI.GET("/api/v1/suite-checks/{id}/update", { params })),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const accept = useMutation({
    mutationFn: ({ document }: Update) => saveSuite(project, document, check.suite_version),
    onSuccess({ name }, { changed }) {
      toast(`Changed ${count(changed.length, "case")}`);
      return navigate({ to: "/suites/$name", params: { name } });
    },
  });
  const update = query.data;
  return (
    <Dialog title="Accept new behaviour" description={describeAccepting(check)} onClose={onClose}>
      <DialogBody>
        <Loaded query={query}>{(update) => <Outcome update={update} tools={check.tools} />}</Loaded>
        {accept.error && (
          <Notice tone="danger">
            {hasStatus(accept.error, 409)
              ? "The suite has changed since the version that this check ran. Run its latest version."
              : accept.error.message}
          </Notice>
        )}
      </DialogBody>
      <DialogFooter>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          disabled={!update?.changed.length}
          busy={accept.isPending}
          onClick={() => update && accept.mutate(update)}
        >
          Accept
        </Button>
      </DialogFooter>
    </Dialog>
  );
}

function describeAccepting({ variants, tools }: Check): string {
  const sentences = [
    variants.length > 1 && "Only the baseline's tries count.",
    "Each failed case comes to expect the calls, rounds, ending and exact answer of its first failed try.",
    "Your other expectations stay.",
    tools === "live" && "All results are recorded afresh.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function Outcome({ update: { document, changed, still_failing }, tools }: { update: Update; tools: Check["tools"] }) {
  // The cases of rows come after the written ones, and are not in the document.
  const failing = still_failing.filter((position) => position <= (document.cases?.length ?? 0));
  const failingRows = still_failing.length - failing.length;
  const named = (positions: number[]) => (
    <ul className={styles.names}>
      {positions.slice(0, maxNamed).map((position) => (
        <li key={position}>{document.cases?.[position - 1]?.name}</li>
      ))}
      {positions.length > maxNamed && <li>and {(positions.length - maxNamed).toLocaleString("en")} more</li>}
    </ul>
  );
  return (
    <>
      <Notice title={`${changed.length > 0 ? count(changed.length, "case") : "No case"} will change`}>
        {changed.length > 0 && named(changed)}
      </Notice>
      {failingRows > 0 && (
        <Notice tone="warning" title={`${count(failingRows, "case")} from ${document.rows?.file} will still fail`}>
          A case from a row is never changed here. Edit the suite, or its file.
        </Notice>
      )}
      {failing.length > 0 && (
        <Notice tone="warning" title={`${count(failing.length, "case")} will still fail`}>
          {named(failing)}
          Such a run did not complete, or breaks an expectation that only you can change.
          {tools === "recorded" &&
            " For a new call, add its result to the suite, or run with live tools and accept that."}
        </Notice>
      )}
    </>
  );
}
