// Finds, among a suite's checks, those that say something true of a version of a prompt.

import type { PromptVersion } from "@/domain/prompts/document";
import type { Check, Variant } from "../checks/queries";
import type { SuiteSummary } from "../queries";

/** A variant of a check that has run some version. */
export type Evidence = { check: Check; variant: Variant };

export type Pair = { ours: Evidence; theirs: Evidence };

type Version = Pick<PromptVersion, "id" | "version"> & { document: { model?: string } };

/** Keeps the checks of the suite as it is now, on recorded tools. */
export function checksOf(suite: Pick<SuiteSummary, "version">, checks: Check[]): Check[] {
  return checks.filter(({ tools, suite_version }) => tools === "recorded" && suite_version === suite.version);
}

/** The id tells a prompt from a deleted one of the same name. Other settings make it another prompt. */
function runs(variant: Variant, { id, version }: Version): boolean {
  return (
    variant.prompt_id === id && variant.prompt_version === version && Object.keys(variant.settings ?? {}).length === 0
  );
}

function onOwnModel(check: Check, version: Version): Evidence | undefined {
  const variant = check.variants.find((variant) => runs(variant, version) && variant.model === version.document.model);
  return variant && { check, variant };
}

/** Finds a version in the latest check that ran it. It may have run on another model than its own. */
export function latestOf(version: Version, checks: Check[]): Evidence | undefined {
  for (const check of checks) {
    const variant = onOwnModel(check, version)?.variant ?? check.variants.find((variant) => runs(variant, version));
    if (variant) {
      return { check, variant };
    }
  }
}

/**
 * Finds two versions, each on its own model, as a label would serve it. `version` is from its latest check, and `holder`
 * from that too or else from its own latest that has ended. A cancelled check has only some of the cases, and does not count.
 */
export function pairOf(version: Version, holder: Version, checks: Check[]): Pair | undefined {
  const found = checks
    .filter(({ status }) => status !== "cancelled")
    .map((check) => ({ ours: onOwnModel(check, version), theirs: onOwnModel(check, holder) }));
  const latestOurs = found.find(({ ours }) => ours);
  const theirs = latestOurs?.theirs ?? found.find(({ theirs }) => theirs && theirs.check.status !== "running")?.theirs;
  return latestOurs?.ours && theirs && { ours: latestOurs.ours, theirs };
}

/** Reports whether a pair's check has made their comparison itself. */
export function isAgainstBaseline({ ours, theirs }: Pair): boolean {
  return ours.check.variants[0] === theirs.variant;
}
