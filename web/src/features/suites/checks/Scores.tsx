import { Link } from "@tanstack/react-router";
import { ownValue } from "@/api/json";
import { Badge } from "@/components/Badge";
import { count } from "@/components/format";
import { Section } from "@/components/Page";
import { formatScore, formatScoreInterval, unknown } from "@/domain/suites/checks/figures";
import type { Check, Variant } from "@/domain/suites/checks/queries";
import styles from "./Check.module.css";
import { Figure, variantColumns, WideTable } from "./WideTable";

/** Whether more of a score is good is not known, so its verdicts have plain words and no colour of their own. */
const verdicts = { better: "Higher", worse: "Lower", unclear: "Unclear" };

/** The mean of each of a suite's scores, for each variant. */
export function Scores({ check: { id, variants } }: { check: Check }) {
  const names = [...new Set(variants.flatMap(({ scores }) => Object.keys(scores)))].sort();
  if (names.length === 0) {
    return null;
  }
  const columns = [
    { header: "Score", cell: (name: string) => <Name name={name} checkID={id} /> },
    ...variantColumns<string>(variants, { alone: "Mean", width: 190 }, (name, { scores }) => (
      <Mean of={ownValue(scores, name)} />
    )),
  ];
  const difference = variants.length > 1 ? ", and its difference from the baseline's" : "";
  return (
    <Section title="Scores" description={`The mean over the cases with an answer${difference}, with 95% intervals.`}>
      <WideTable label="Scores" columns={columns} rows={names} rowKey={(name) => name} />
    </Section>
  );
}

/** Leads to a score's page for the check's runs, where people can give it too, and be compared with its judge. */
function Name({ name, checkID }: { name: string; checkID: string }) {
  return (
    <Figure>
      <Link to="/scores/$name" params={{ name }} search={{ batch: checkID }} className={`truncate ${styles.link}`}>
        {name}
      </Link>
    </Figure>
  );
}

function Mean({ of }: { of?: Variant["scores"][string] }) {
  if (!of) {
    return unknown;
  }
  const { mean, interval, cases, against_baseline: against } = of;
  const detail = (
    <>
      <div>
        {interval && `${formatScoreInterval(interval)} on `}
        {count(cases, "case")}
      </div>
      {against?.interval && (
        <div>
          {formatScore(against.difference, "exceptZero")} ({formatScoreInterval(against.interval, "exceptZero")})
        </div>
      )}
    </>
  );
  return (
    <Figure detail={detail}>
      {formatScore(mean)}
      {against && (
        <Badge tone={against.verdict === "unclear" ? "neutral" : "accent"}>{verdicts[against.verdict]}</Badge>
      )}
    </Figure>
  );
}
