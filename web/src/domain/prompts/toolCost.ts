// This file says what a prompt's tools add to each request, and which of them a run will search in place of offering.

/** How many tools there are, and about how many tokens their definitions take. */
export type ToolsSize = { tools: number; tokens: number };

/** A binding, or the prompt's own tools. */
export type ToolGroup = ToolsSize & { search?: boolean };

/** What a model takes in one request. Either may be unknown. */
export type ModelLimits = { maxTools?: number; contextWindow?: number };

/** Why a binding's tools must be found with search_tools. */
export type SearchReason = "asked" | "too_many" | "too_large";

/** The most tools that one call of search_tools returns. */
export const foundBySearch = 10;

const costlyTokens = 10_000;
const costlyShare = 0.1;

export function sizeOf(tools: { tokens: number }[]): ToolsSize {
  return { tools: tools.length, tokens: tools.reduce((sum, { tokens }) => sum + tokens, 0) };
}

/** Reports whether tools cost enough to suggest search. That saves nothing if one search may return them all. */
export function isWorthSearching({ tools, tokens }: ToolsSize, { contextWindow }: ModelLimits): boolean {
  const fillsWindow = contextWindow !== undefined && tokens >= contextWindow * costlyShare;
  return tools > foundBySearch && (tokens >= costlyTokens || fillsWindow);
}

/**
 * Says of each group why it is searched in a run's first turn, if it is. It follows `bindingsToSearch` in the server's
 * loop: the largest groups are searched until the rest fit the provider's limit and three quarters of the window.
 */
export function searchReasons(groups: ToolGroup[], limits: ModelLimits): (SearchReason | undefined)[] {
  const { maxTools = Infinity, contextWindow = Infinity } = limits;
  const keptForSearch = 1 + Math.min(foundBySearch, Math.floor(maxTools / 2));
  const reasons = groups.map(({ search }): SearchReason | undefined => (search ? "asked" : undefined));
  for (;;) {
    const offered = groups.filter((_, i) => !reasons[i]);
    const total = (measure: keyof ToolsSize) => offered.reduce((sum, group) => sum + group[measure], 0);
    const tooMany = total("tools") > maxTools - (reasons.some(Boolean) ? keptForSearch : 0);
    const tooLarge = total("tokens") > contextWindow * 0.75;
    if (offered.length === 0 || !(tooMany || tooLarge)) {
      return reasons;
    }
    const measure = tooMany ? "tools" : "tokens";
    const most = Math.max(...offered.map((group) => group[measure]));
    const largest = groups.findIndex((group, i) => !reasons[i] && group[measure] === most);
    reasons[largest] = tooMany ? "too_many" : "too_large";
  }
}

/** Gives "about 12,000 tokens (9% of the window)". An estimate is worth no more than two digits. */
export function describeTokens(tokens: number, { contextWindow }: ModelLimits = {}): string {
  const about = `about ${tokens.toLocaleString("en", { maximumSignificantDigits: 2 })} tokens`;
  if (contextWindow === undefined) {
    return about;
  }
  const percent = (100 * tokens) / contextWindow;
  return `${about} (${percent < 1 ? "under 1" : Math.round(percent).toLocaleString("en")}% of the window)`;
}
