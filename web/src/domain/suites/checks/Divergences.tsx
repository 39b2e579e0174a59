import { sentence } from "@/api/problem";
import styles from "../Suites.module.css";
import type { Try } from "./queries";

/** Lists the ways in which a try differed from what its case expects. */
export function Divergences({ divergences }: Pick<Try, "divergences">) {
  return divergences.map(({ field, round, call_id, message, expected, got }) => (
    <div key={`${field} ${call_id} ${message} ${expected}`} className={styles.divergence}>
      <p>
        {round ? `Round ${round}: ${message}` : sentence(message)} {field && <code className="muted">({field})</code>}
      </p>
      {(expected || got) && (
        <dl>
          <Value label="Expected" text={expected} />
          <Value label="Got" text={got} />
        </dl>
      )}
    </div>
  ));
}

function Value({ label, text }: { label: string; text?: string }) {
  return (
    text && (
      <>
        <dt>{label}</dt>
        <dd>
          <code>{text}</code>
        </dd>
      </>
    )
  );
}
