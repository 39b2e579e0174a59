import styles from "@/domain/suites/Suites.module.css";

/** Shows as much of some phrases as two lines hold. */
export function Phrases({ of }: { of: string[] }) {
  return <div className={styles.phrases}>{of.join(" · ").slice(0, 400)}</div>;
}
