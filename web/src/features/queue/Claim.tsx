import { Clock } from "lucide-react";
import { useEffect, useState } from "react";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import styles from "./Queue.module.css";
import type { Work } from "./useWork";

const warningMinutes = 5;
const tickMS = 10_000;
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Says when a claim runs out. It only informs: the server's clock decides. */
export function ClaimClock({ until, onExtend }: { until: string; onExtend?: () => void }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), tickMS);
    return () => clearInterval(timer);
  }, []);

  const end = new Date(until);
  const minutes = Math.ceil((end.getTime() - now) / 60_000);
  if (minutes > warningMinutes) {
    return (
      <time dateTime={until} className={styles.clock}>
        <Clock aria-hidden />
        Yours until {(minutes > 12 * 60 ? dayAndTime : timeOfDay).format(end)}
      </time>
    );
  }
  return (
    <>
      <Badge tone="warning" role="status">
        {minutes > 0 ? `Claim runs out in ${minutes} min` : "Claim has run out"}
      </Badge>
      {onExtend && (
        <Button size="sm" onClick={onExtend}>
          Extend
        </Button>
      )}
    </>
  );
}

/** Says why the person no longer holds an assignment. */
export function ClaimNotice({ work: { claimState, conflict } }: { work: Work }) {
  if (claimState !== "lapsed" && claimState !== "lost") {
    return null;
  }
  return (
    <Notice tone={claimState === "lost" ? "danger" : "warning"} title={conflict?.message ?? "Your claim has expired"}>
      What you typed is still here.{claimState === "lost" && " Copy what you want to keep, and then skip to the next."}
    </Notice>
  );
}
