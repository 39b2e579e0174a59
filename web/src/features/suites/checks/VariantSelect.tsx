import { Select } from "@/components/Select";
import type { Variant } from "@/domain/suites/checks/queries";
import styles from "./Check.module.css";

type Props = { label: string; variants: Variant[]; value: string; onValue: (name: string) => void };

export function VariantSelect({ label, variants, ...rest }: Props) {
  const options = variants.map(({ name, against_baseline }) => ({
    value: name,
    label: against_baseline || name === "baseline" ? name : `${name} (baseline)`,
  }));
  return <Select aria-label={label} options={options} className={styles.select} {...rest} />;
}
