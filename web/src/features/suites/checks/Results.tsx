import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { useMemo } from "react";
import { buttonClass } from "@/components/Button";
import { Section } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { Loaded } from "@/components/States";
import { type Check, useResults, type Variant } from "@/domain/suites/checks/queries";
import type { CaseView } from "@/domain/suites/checks/search";
import { useAccess } from "@/session/access";
import { tagsOf } from "./breakdown";
import { CaseResult } from "./CaseResult";
import styles from "./Check.module.css";
import { useChoices } from "./useChoices";
import { VariantSelect } from "./VariantSelect";
import { chooseView, views, viewsOf } from "./views";

const pageSize = 25;

/** The cases of one variant: at first only the failed ones, if there are any. */
export function Results({ check }: { check: Check }) {
  const { variants } = check;
  const { canScore } = useAccess();
  const [{ variant: name, show, tag }, choose] = useChoices();
  const tags = useMemo(() => tagsOf(variants), [variants]);
  const variant = variants.find((one) => one.name === name) ?? variants[0];
  if (!variant) {
    return null;
  }
  const view = chooseView(variant, show);
  const viewOptions = viewsOf(variant).map((value) => {
    const { label, size } = views[value];
    return { value, label: tag ? label : `${label} ${size(variant).toLocaleString("en")}` };
  });
  // A link may name a tag that no case with a rate has.
  const tagOptions = [...new Set([...tags, tag ?? []].flat())].map((value) => ({ value, label: value }));
  const scoreByHand = canScore && check.judged_tries > 0 && (
    <Link to="/scores" search={{ batch: check.id }} className={buttonClass({ size: "sm" })}>
      Score by hand
    </Link>
  );
  const hasSelects = variants.length > 1 || tagOptions.length > 0;
  return (
    <div id="cases" className={clsx(styles.part, hasSelects && styles.tall)}>
      <Section title="Cases" actions={scoreByHand}>
        <div className={styles.filters}>
          {variants.length > 1 && (
            <VariantSelect
              label="Variant"
              variants={variants}
              value={variant.name}
              onValue={(variant) => choose({ variant })}
            />
          )}
          {tagOptions.length > 0 && (
            <Select
              aria-label="Tag"
              className={styles.select}
              value={tag ?? ""}
              options={[{ value: "", label: "Any tag" }, ...tagOptions]}
              onValue={(tag) => choose({ tag: tag || undefined })}
            />
          )}
          {viewOptions.length > 1 && (
            <Segmented label="Show" options={viewOptions} value={view} onValue={(show) => choose({ show })} />
          )}
        </div>
        <List key={`${variant.name} ${view}`} check={check} variant={variant} view={view} tag={tag} />
      </Section>
    </div>
  );
}

function List({ check, variant, view, tag }: { check: Check; variant: Variant; view: CaseView; tag?: string }) {
  const { filter, size } = views[view];
  const query = useResults(check, { variant: variant.name, ...filter, tag, limit: pageSize }, size(variant));
  return (
    <>
      <Loaded query={query}>
        {({ pages }) => {
          const results = pages.flatMap(({ items }) => items);
          return results.length > 0 ? (
            <ul className={styles.cases}>
              {results.map((result) => (
                <CaseResult key={result.position} check={check} variant={variant} result={result} />
              ))}
            </ul>
          ) : (
            <p className="muted">{tag ? `None of these cases has the tag ${tag}.` : "No case has been judged."}</p>
          );
        }}
      </Loaded>
      <ShowMore pages={query} className={styles.more}>
        Show more cases
      </ShowMore>
    </>
  );
}
