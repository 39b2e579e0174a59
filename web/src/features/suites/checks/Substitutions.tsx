import { useState } from "react";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Section } from "@/components/Page";
import type { Check, Variant } from "@/domain/suites/checks/queries";
import { joinSubstitutions, mostUnlisted, type SubstitutionRow } from "./breakdown";
import styles from "./Check.module.css";
import { variantColumns, WideTable } from "./WideTable";

const firstRows = 5;

/** Which tool was called in place of which. With a single case, that case says it all. */
export function Substitutions({ check: { variants, cases } }: { check: Check }) {
  const [showsAll, setShowsAll] = useState(false);
  const rows = joinSubstitutions(variants);
  if (rows.length === 0 || cases === 1) {
    return null;
  }
  const columns = [
    { header: "Expected", cell: ({ expected }: SubstitutionRow) => <Tool name={expected} /> },
    { header: "Called", cell: ({ called }: SubstitutionRow) => <Tool name={called} /> },
    ...variantColumns<SubstitutionRow>(variants, { alone: "In", width: 120 }, casesOf),
  ];
  return (
    <Section title="Tools called in place of others" description="The most frequent, whatever their arguments.">
      <WideTable
        label="Tools called in place of others"
        columns={columns}
        rows={showsAll ? rows : rows.slice(0, firstRows)}
        rowKey={({ key }) => key}
      />
      {!showsAll && rows.length > firstRows && (
        <Button className={styles.more} onClick={() => setShowsAll(true)}>
          Show {rows.length - firstRows} more
        </Button>
      )}
    </Section>
  );
}

function Tool({ name }: { name: string }) {
  return name ? <code title={name}>{name}</code> : <span className="muted">No call</span>;
}

function casesOf({ cases }: SubstitutionRow, variant: Variant) {
  const [listed, atMost] = [cases.get(variant.name), mostUnlisted(variant)];
  return listed ? count(listed, "case") : <span className="muted">{atMost > 0 ? `At most ${atMost}` : "None"}</span>;
}
