import { queryClient } from "@/api/queryClient";
import { type Assignment, isBlank } from "@/domain/assignments/answer";
import { assignmentAPI, claimNext } from "./assignments";
import type { Filter } from "./filter";

/** A claim that has waited for longer than this is renewed when its turn comes. */
const freshMS = 20_000;

/**
 * Loads a person's next assignment while they work on the current one. It claims it too, or people who work side by
 * side would all load the same one.
 */
export class Prefetcher {
  private prefetched?: { claimed: Promise<Assignment | undefined>; at: number };
  private lastSkipped = "";

  constructor(
    private readonly project: string,
    private readonly filter: Filter,
  ) {}

  /** Claims the next assignment, unless that has been done. If it fails, `take` tries again. */
  prepare() {
    this.prefetched ??= { claimed: this.claim().catch(() => undefined), at: Date.now() };
  }

  /** Passes over an assignment from now on, with all that are older. */
  skip(id: string) {
    this.lastSkipped = id > this.lastSkipped ? id : this.lastSkipped;
  }

  /** Hands over the assignment that follows one, if there is any. */
  async take(finished: string): Promise<Assignment | undefined> {
    const { prefetched } = this;
    this.prefetched = undefined;
    const next = await prefetched?.claimed;
    if (!prefetched || !next || next.id === finished) {
      return this.claim();
    }
    if (Date.now() - prefetched.at > freshMS) {
      const { claim, query, remember } = assignmentAPI(this.project, next.id);
      remember(next);
      claim().catch(() => queryClient.invalidateQueries(query)); // its page then says who has it
    }
    return next;
  }

  /** Releases the prefetched assignment, unless that would drop a draft. If it fails, the claim expires by itself. */
  readonly release = async () => {
    const { prefetched } = this;
    this.prefetched = undefined;
    const next = await prefetched?.claimed;
    if (next && isBlank(next.answer)) {
      await assignmentAPI(this.project, next.id)
        .release()
        .catch(() => undefined);
    }
  };

  private claim() {
    return claimNext(this.project, this.filter, this.lastSkipped || undefined);
  }
}
