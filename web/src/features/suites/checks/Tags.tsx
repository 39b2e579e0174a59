import { useMemo, useState } from "react";
import { ownValue } from "@/api/json";
import { Button } from "@/components/Button";
import { matching } from "@/components/filters/search";
import { count } from "@/components/format";
import { SearchInput } from "@/components/Input";
import { Section } from "@/components/Page";
import { formatInterval, formatRate, unknown } from "@/domain/suites/checks/figures";
import type { Check, Variant } from "@/domain/suites/checks/queries";
import { rankTags } from "./breakdown";
import styles from "./Check.module.css";
import { PartLink } from "./PartLink";
import { Figure, variantColumns, WideTable } from "./WideTable";

const firstRows = 8;
const moreRows = 50;

/** Each variant's rate on the cases of each tag. */
export function Tags({ check: { variants } }: { check: Check }) {
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(firstRows);
  const tags = useMemo(() => rankTags(variants), [variants]);
  if (tags.length === 0) {
    return null;
  }
  const found = matching(tags, search, (tag) => tag);
  const columns = [
    { header: "Tag", cell: (tag: string) => <Tag tag={tag} variants={variants} /> },
    ...variantColumns<string>(variants, { alone: "Pass rate", width: 140 }, (tag, variant) => (
      <Rate tag={tag} variant={variant} />
    )),
  ];
  const order = variants.length > 1 ? "a variant is furthest behind the baseline" : "most cases fail";
  return (
    <Section
      title="Rates by tag"
      description={`First those on which ${order}.${tags.length > firstRows ? " Some may stand out by chance." : ""}`}
      actions={tags.length > firstRows && <SearchInput label="Find a tag" value={search} onValue={setSearch} />}
    >
      {found.length > 0 ? (
        <WideTable label="Rates by tag" columns={columns} rows={found.slice(0, shown)} rowKey={(tag) => tag} />
      ) : (
        <p className="muted">No tag matches.</p>
      )}
      {found.length > shown && (
        <Button className={styles.more} onClick={() => setShown(shown + moreRows)}>
          Show more of {count(found.length, "tag")}
        </Button>
      )}
    </Section>
  );
}

function Tag({ tag, variants }: { tag: string; variants: Variant[] }) {
  const cases = Math.max(...variants.map(({ tags }) => ownValue(tags, tag)?.cases ?? 0));
  return (
    <Figure detail={count(cases, "case")}>
      <span className="truncate" title={tag}>
        <PartLink to="cases" choices={{ tag, show: "all" }}>
          {tag}
        </PartLink>
      </span>
    </Figure>
  );
}

function Rate({ tag, variant }: { tag: string; variant: Variant }) {
  const result = ownValue(variant.tags, tag);
  if (!result) {
    return unknown;
  }
  const { rate, interval, cases, passed_cases } = result;
  const [low = rate, high = rate] = interval ?? [];
  return (
    <Figure detail={formatInterval(interval)}>
      <PartLink to="cases" choices={{ variant: variant.name, tag, show: passed_cases < cases ? undefined : "all" }}>
        {formatRate(rate)}
      </PartLink>
      <svg aria-hidden className={styles.range}>
        <line x2="100%" />
        <line x1={`${100 * low}%`} x2={`${100 * high}%`} />
        <circle cx={`${100 * rate}%`} r={3} />
      </svg>
    </Figure>
  );
}
