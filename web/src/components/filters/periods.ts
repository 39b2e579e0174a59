/** The periods that a list can be narrowed to. Each ends now. */
export const periods = [
  { value: "hour", label: "Last hour" },
  { value: "day", label: "Last 24 hours" },
  { value: "week", label: "Last 7 days" },
  { value: "month", label: "Last 30 days" },
];

const periodHours = { hour: 1, day: 24, week: 7 * 24, month: 30 * 24 };

export type Period = keyof typeof periodHours;

/** Returns the period that a search parameter names, if it names one. */
export function readPeriod(value: unknown): Period | undefined {
  return Object.hasOwn(periodHours, String(value)) ? (value as Period) : undefined;
}

/** Returns the time at which a period began. */
export function startOf(period: Period | undefined): string | undefined {
  return period && new Date(Date.now() - periodHours[period] * 3_600_000).toISOString();
}
