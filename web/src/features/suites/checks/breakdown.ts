import { ownValue } from "@/api/json";
import type { Variant } from "@/domain/suites/checks/queries";

/** Lists the tags of the cases that any variant has a rate for, by name. */
export function tagsOf(variants: Variant[]): string[] {
  const names = new Set(variants.flatMap(({ tags }) => Object.keys(tags)));
  return [...names].sort(new Intl.Collator("en", { numeric: true }).compare);
}

/**
 * Lists tags with those that most need a look first: by the cases that a variant is furthest behind the baseline, and
 * then by the cases that the baseline fails. Counting cases keeps a tag of one case from heading the list.
 */
export function rankTags(variants: Variant[]): string[] {
  const ranked = tagsOf(variants).map((name) => {
    const [baseline, ...others] = variants.map(({ tags }) => ownValue(tags, name));
    const behind = others.map((other) => (baseline && other ? (baseline.rate - other.rate) * other.cases : 0));
    return { name, behind: Math.max(0, ...behind), failing: baseline ? (1 - baseline.rate) * baseline.cases : 0 };
  });
  return ranked.sort((a, b) => b.behind - a.behind || b.failing - a.failing).map(({ name }) => name);
}

/** One tool in place of another, with the number of cases by the name of the variant. */
export type SubstitutionRow = { key: string; expected: string; called: string; cases: Map<string, number> };

/** Joins the substitutions of all variants, with the most frequent first. */
export function joinSubstitutions(variants: Variant[]): SubstitutionRow[] {
  const rows = new Map<string, SubstitutionRow>();
  for (const { name, substitutions } of variants) {
    for (const { expected, called, cases } of substitutions) {
      const key = JSON.stringify([expected, called]);
      const row = rows.get(key) ?? { key, expected, called, cases: new Map() };
      rows.set(key, row);
      row.cases.set(name, cases);
    }
  }
  const total = ({ cases }: SubstitutionRow) => [...cases.values()].reduce((sum, n) => sum + n);
  return [...rows.values()].sort((a, b) => total(b) - total(a));
}

/** The server lists only so many of a variant's substitutions. */
const maxSubstitutions = 20;

/** Returns the most cases that a substitution can have which is not in a variant's list. */
export function mostUnlisted({ substitutions }: Variant): number {
  return substitutions[maxSubstitutions - 1]?.cases ?? 0;
}
