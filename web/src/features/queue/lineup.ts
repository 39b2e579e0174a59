import { queryClient } from "@/api/queryClient";
import { type Assignment, isBlank } from "@/domain/assignments/answer";
import { assignmentAPI, claimNext } from "./assignments";
import type { Filter } from "./filter";

/** A claim that has waited for longer than this is renewed when its turn comes. */
const freshMS = 20_000;

/**
 * Keeps a person's next assignment loaded. It is claimed too, or else people who work side by side would all load the
 * same one.
 */
export class Lineup {
  private ahead?: { claimed: Promise<Assignment | undefined>; at: number };
  private lastSkipped = "";

  constructor(
    private readonly project: string,
    private readonly filter: Filter,
  ) {}

  /** Claims one ahead, unless it has. If that fails, take tries again. */
  prepare() {
    this.ahead ??= { claimed: this.claim().catch(() => undefined), at: Date.now() };
  }

  /** Passes over an assignment from now on, with all that are older. */
  skip(id: string) {
    this.lastSkipped = id > this.lastSkipped ? id : this.lastSkipped;
  }

  /** Hands over the assignment that follows one, if there is any. */
  async take(finished: string): Promise<Assignment | undefined> {
    const { ahead } = this;
    this.ahead = undefined;
    const next = await ahead?.claimed;
    if (!ahead || !next || next.id === finished) {
      return this.claim();
    }
    if (Date.now() - ahead.at > freshMS) {
      const { claim, query, remember } = assignmentAPI(this.project, next.id);
      remember(next);
      claim().catch(() => queryClient.invalidateQueries(query)); // its page then says who has it
    }
    return next;
  }

  /** Gives back the one ahead, unless that would drop an earlier draft. If this fails, the claim runs out by itself. */
  readonly leave = async () => {
    const { ahead } = this;
    this.ahead = undefined;
    const next = await ahead?.claimed;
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
