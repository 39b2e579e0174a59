import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { Badge } from "@/components/Badge";
import { Empty, Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import styles from "./Changes.module.css";
import { describeChange, statuses } from "./format";
import { changesQuery, type Source } from "./queries";
import { Report } from "./Report";

type Props = { source: Source; chosen?: string; onChoose: (change: string) => void };

/** The changes of an endpoint or a project tool, beside the report of one: the chosen, or else the newest. */
export function Changes({ source, chosen, onChoose }: Props) {
  const query = useQuery(changesQuery(source));
  return (
    <Loaded query={query}>
      {(changes) => {
        const shown = chosen ?? changes[0]?.id;
        return shown ? (
          <div className={styles.changes}>
            <ul aria-label="Changes, newest first" className={styles.list}>
              {changes.map((change) => (
                <li key={change.id}>
                  <button
                    type="button"
                    aria-current={change.id === shown || undefined}
                    onClick={() => onChoose(change.id)}
                  >
                    <strong>{describeChange(change)}</strong>
                    <span>
                      <Time at={change.created_at} />
                      <Badge tone={statuses[change.status].tone}>{statuses[change.status].label}</Badge>
                    </span>
                  </button>
                </li>
              ))}
            </ul>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
            <section aria-label="Impact report" tabIndex={0} className={styles.report}>
              <Report key={shown} source={source} change={shown} onDecide={() => onChoose(shown)} />
            </section>
          </div>
        ) : (
          <Empty icon={History} title="No changes yet">
            Each change is kept here, with the prompts, toolsets, pipeline fields and recorded calls that it concerns.
          </Empty>
        );
      }}
    </Loaded>
  );
}
