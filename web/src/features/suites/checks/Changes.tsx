import { sentence } from "@/api/problem";
import { count } from "@/components/format";
import { Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Loaded } from "@/components/States";
import { type Check, type Result, useResults, type Variant } from "@/domain/suites/checks/queries";
import { triesToCompare } from "@/domain/suites/checks/tries";
import { CaseLinks } from "./CaseLinks";
import styles from "./Check.module.css";
import { useChoices } from "./useChoices";
import { VariantSelect } from "./VariantSelect";
import { chooseCompared, views } from "./views";

const pageSize = 8;

/** The cases on which one variant has done worse than the baseline, and those on which it has done better. */
export function Changes({ check }: { check: Check }) {
  const [{ compared }, choose] = useChoices();
  const [baseline, ...others] = check.variants;
  const variant = chooseCompared(others, compared);
  if (!variant) {
    return null;
  }
  const select = others.length > 1 && (
    <VariantSelect
      label="Variant to compare"
      variants={others}
      value={variant.name}
      onValue={(compared) => choose({ compared })}
    />
  );
  const description = `${variant.name} against ${baseline?.name}, on the ${count(variant.against_baseline?.cases ?? 0, "case")} for which both have a result.`;
  return (
    <div id="changes" className={styles.part}>
      <Section title="Lost and gained" description={description} actions={select}>
        <div className={styles.changes}>
          <Side check={check} variant={variant} change="lost" />
          <Side check={check} variant={variant} change="gained" />
        </div>
      </Section>
    </div>
  );
}

type SideProps = { check: Check; variant: Variant; change: "lost" | "gained" };

function Side(props: SideProps) {
  const { label, size } = views[props.change];
  const cases = size(props.variant);
  return (
    <section aria-label={label} className={styles.side}>
      <h3>
        {label} <span className="muted">{cases.toLocaleString("en")}</span>
      </h3>
      {cases > 0 ? <ChangedCases {...props} /> : <p className="muted">No case is {props.change}.</p>}
    </section>
  );
}

function ChangedCases({ check, variant, change }: SideProps) {
  const query = useResults(check, { variant: variant.name, change, limit: pageSize }, views[change].size(variant));
  return (
    <>
      <Loaded query={query}>
        {({ pages }) => (
          <ul className={styles.cases}>
            {pages
              .flatMap(({ items }) => items)
              .map((result) => (
                <li key={result.position} className={styles.changed}>
                  <Change result={result} />
                  <CaseLinks check={check} variant={variant} result={result} forks={change === "lost"} />
                </li>
              ))}
          </ul>
        )}
      </Loaded>
      <ShowMore pages={query} size="sm" className={styles.more}>
        Show more {change} cases
      </ShowMore>
    </>
  );
}

/** A case's name, and what went wrong for whichever of the two has done worse. */
function Change({ result }: { result: Result }) {
  const { name, change, tries, baseline = result } = result;
  const behind = change === "lost" ? result : baseline;
  const failed = [...(triesToCompare(result) ?? []), ...behind.tries].find(({ status }) => status === "failed");
  const message = failed?.divergences[0]?.message ?? "";
  const why = change === "gained" ? `The baseline: ${message}` : sentence(message);
  const passes = (of: typeof baseline) => `${of.passed_tries} of ${of.tries.length - of.error_tries}`;
  return (
    <div>
      <div className="truncate" title={name}>
        <strong>{name}</strong>
      </div>
      <p className={styles.why} title={why}>
        {tries.length > 1 && `${passes(result)} passed, against ${passes(baseline)}. `}
        {why}
      </p>
    </div>
  );
}
