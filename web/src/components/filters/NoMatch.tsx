import { Search } from "lucide-react";
import { Empty } from "../States";

const advice = { filters: "Widen or clear the filters.", search: "Try fewer words." };

/** Stands in for a list of which the filters, or the words of a search, have left nothing. */
export function NoMatch({ noun, by }: { noun: string; by: keyof typeof advice }) {
  return (
    <Empty icon={Search} title={`No ${noun} matches`}>
      {advice[by]}
    </Empty>
  );
}
