import { Link } from "@tanstack/react-router";
import { GitFork } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { useAccess } from "@/session/access";
import type { CaseSearch } from "./caseSearch";

type Props = { runID: string; size?: "sm"; search?: CaseSearch };

/** Opens a run in the Playground, to be changed and go on from one of its rounds. */
export function ForkLink({ runID, size, search }: Props) {
  return (
    useAccess().canEdit && (
      <Link to="/runs/$id/fork" params={{ id: runID }} search={search} className={buttonClass({ size })}>
        <GitFork aria-hidden />
        Fork
      </Link>
    )
  );
}
