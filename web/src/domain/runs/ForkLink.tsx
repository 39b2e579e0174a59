import { Link } from "@tanstack/react-router";
import { GitFork } from "lucide-react";
import { buttonClass } from "@/components/Button";
import { useAccess } from "@/session/access";

/** Opens a run in the Playground, to be changed and go on from one of its rounds. */
export function ForkLink({ runID, size }: { runID: string; size?: "sm" }) {
  return (
    useAccess().canEdit && (
      <Link to="/runs/$id/fork" params={{ id: runID }} className={buttonClass({ size })}>
        <GitFork aria-hidden />
        Fork
      </Link>
    )
  );
}
