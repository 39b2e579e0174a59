import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { CheckSearch } from "@/domain/suites/checks/search";
import styles from "./Check.module.css";

type Props = {
  /** The id of the part. */
  to: "changes" | "cases";
  choices: CheckSearch;
  className?: string;
  children: ReactNode;
};

/** Leads from a figure to the cases behind it, further down the check's page. */
export function PartLink({ to, choices, className = styles.link, children }: Props) {
  const cleared = to === "cases" && { variant: undefined, show: undefined, tag: undefined };
  return (
    <Link
      from="/suites/$name/checks/$id"
      to="."
      search={(last) => ({ ...last, ...cleared, ...choices })}
      hash={to}
      preload={false}
      className={className}
      // The router does not scroll for a link to where it already is.
      onClick={() => document.getElementById(to)?.scrollIntoView()}
    >
      {children}
    </Link>
  );
}
