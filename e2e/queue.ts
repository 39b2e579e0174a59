import type { Locator, Page } from "playwright-core";

/** The part of an assignment's page that shows its task. */
export function sheet(page: Page): Locator {
  return page.getByRole("region", { name: "Task", exact: true });
}
