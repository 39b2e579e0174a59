import { count } from "@/components/format";
import { explainKappa } from "./kappa";
import type { Agreement } from "./queries";
import styles from "./Scores.module.css";

/** With fewer runs than this, a few more verdicts can move kappa by a whole band. */
const enoughRuns = 30;

const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** How often a judge says what people say: in words, and as the four counts. */
export function AgreementFigures({ agreement }: { agreement: Agreement }) {
  const { runs, both_yes, both_no, only_judge_yes, only_people_yes, kappa } = agreement;
  if (runs === 0) {
    return (
      <div className={styles.verdict}>
        <p>No run has a yes or a no from both the judge and people yet. Score some judged runs to test the judge.</p>
        <LeftOut {...agreement} />
      </div>
    );
  }
  return (
    <div className={styles.agreement}>
      <div className={styles.verdict}>
        <strong>
          The judge agrees with people on {(both_yes + both_no).toLocaleString("en")} of {count(runs, "run")} (
          {percent.format(agreement.agreement ?? 0)}).
        </strong>
        <p>{explainKappa(kappa)}</p>
        {runs < enoughRuns && <p className="muted">So few runs give only a rough idea. Score at least {enoughRuns}.</p>}
        <LeftOut {...agreement} />
      </div>
      <table aria-label="Runs, by who said what" className={styles.counts}>
        <thead>
          <tr>
            <td />
            <th scope="col">People: yes</th>
            <th scope="col">People: no</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Judge: yes</th>
            <td data-agreed>{both_yes.toLocaleString("en")}</td>
            <td>{only_judge_yes.toLocaleString("en")}</td>
          </tr>
          <tr>
            <th scope="row">Judge: no</th>
            <td>{only_people_yes.toLocaleString("en")}</td>
            <td data-agreed>{both_no.toLocaleString("en")}</td>
          </tr>
        </tbody>
      </table>
    </div>
  );
}

function LeftOut({ undecided, off_scale }: Agreement) {
  const parts = [
    undecided > 0 && `${count(undecided, "run")} on which people are evenly split`,
    off_scale > 0 && `${count(off_scale, "run")} with a value outside 0 to 1`,
  ].filter(Boolean);
  return parts.length > 0 && <p className="muted">Left out: {parts.join(", and ")}.</p>;
}
