import { Notice } from "@/components/Notice";
import type { PromptVersion } from "@/domain/prompts/document";
import styles from "../Suites.module.css";
import { SuiteCard } from "./SuiteCard";
import type { SuiteStatus } from "./useSuiteStatuses";

type Props = { version: PromptVersion; holder?: PromptVersion; statuses: SuiteStatus[]; error: Error | null };

/** Shows, before a label is moved to a version, what each suite found in it, and how it compares with the label's `holder`. */
export function LabelChecks({ version, holder, statuses, error }: Props) {
  if (error) {
    return (
      <Notice tone="warning" title="The prompt's suites could not be loaded">
        {error.message}
      </Notice>
    );
  }
  return (
    statuses.length > 0 && (
      <section aria-label="Suites" className={styles.stack}>
        <h3>Suites on version {version.version}</h3>
        <ul className={styles.cards}>
          {statuses.map((status) => (
            <SuiteCard key={status.suite.id} version={version} holder={holder} {...status} />
          ))}
        </ul>
      </section>
    )
  );
}
