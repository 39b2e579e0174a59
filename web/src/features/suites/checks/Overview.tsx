import { Disclosure } from "@/components/Disclosure";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { checkKind } from "@/domain/batches/kind";
import { Spending } from "@/domain/batches/Spending";
import { DemoBadge } from "@/domain/runs/status";
import { Warnings } from "@/domain/runs/Warnings";
import { formatRate } from "@/domain/suites/checks/figures";
import { describePassRule, describeResult, promptOf } from "@/domain/suites/checks/format";
import { Progress } from "@/domain/suites/checks/Progress";
import { type Check, hasEnded } from "@/domain/suites/checks/queries";
import styles from "./Check.module.css";
import { ErrorNotice } from "./ErrorNotice";
import { PartLink } from "./PartLink";
import { Plot } from "./Plot";

/** More sentences than this would push the plot out of sight. */
const maxSentences = 3;

/** What a check has found, what it ran, and what that has cost. */
export function Overview({ check }: { check: Check }) {
  const isComparison = check.variants.length > 1;
  return (
    <section aria-label="Conclusion" className={styles.card}>
      <Conclusion check={check} />
      {(!isComparison || isPartial(check)) && <Progress check={check} />}
      {isPartial(check) && <SoFar check={check} />}
      {isComparison && <Plot variants={check.variants} />}
      {check.counts.failed > 0 && <ErrorNotice check={check} />}
      <Setup check={check} />
      <Spending batch={check} kind={checkKind} isOver={hasEnded(check)} />
      <Warnings warnings={check.warnings} />
    </section>
  );
}

function isPartial({ judged_tries, total }: Check): boolean {
  return judged_tries < total;
}

function Conclusion({ check }: { check: Check }) {
  const [baseline, ...others] = check.variants;
  // The server's further sentences are about progress and errors, which have their own notices here.
  const sentences = check.conclusion.slice(0, Math.max(1, others.length));
  const [headline, ...evidence] = others.length === 1 ? sentences : [describeResult(check), ...sentences];
  const paragraphs = evidence.map((text) => <p key={text}>{text}</p>);
  return (
    <div className={styles.conclusion}>
      <div className={styles.headline}>
        <h2>{headline}</h2>
        <Time at={check.created_at} />
      </div>
      {evidence.length > maxSentences ? (
        <Disclosure summary="What each comparison says">{paragraphs}</Disclosure>
      ) : (
        paragraphs
      )}
      {others.length === 0 && check.repeat > 1 && typeof baseline?.always_rate === "number" && (
        <p>{formatRate(baseline.always_rate)} of the cases passed every try.</p>
      )}
      {others.length > 0 && check.failed_by === "cases" && (
        <p className="muted">
          The baseline has{" "}
          <PartLink to="cases" choices={{ show: "failed" }}>
            failed {count(check.failed_cases, "case")}
          </PartLink>
          , so in CI this check would fail whatever the verdict.
        </p>
      )}
    </div>
  );
}

function SoFar({ check }: { check: Check }) {
  const left = checkKind.items(check.total - check.judged_tries);
  return (
    <p className={styles.soFar}>
      <strong>The figures are of the cases so far</strong>
      {hasEnded(check) ? `, as the check was cancelled with ${left} to go.` : `, with ${left} to go.`}
      {!hasEnded(check) && check.variants.length > 1 && " A verdict can still change."}
    </p>
  );
}

function Setup({ check }: { check: Check }) {
  const { suite, suite_version, variants, model, tools, until, live_tools = [] } = check;
  const isComparison = variants.length > 1;
  const ran = isComparison ? count(check.cases, "case") : `${promptOf(check)} on ${model}`;
  return (
    <>
      <p className={styles.setup}>
        {suite_version === 0 ? `The suite ${suite}, from a file` : `The suite ${suite}, version ${suite_version}`}:{" "}
        {ran}
        {until === "first_calls"
          ? ". A try ends at the model's first turn, whose calls are checked and not made. "
          : `, with ${tools} tools. `}
        {describePassRule(check.repeat, check.pass_rate)} {!isComparison && <DemoBadge model={model} />}
      </p>
      {live_tools.length > 0 && (
        <Notice tone="warning">
          A mock sends calls of these tools to their backends, even if they write: <code>{live_tools.join(", ")}</code>
        </Notice>
      )}
    </>
  );
}
