import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

export function press(scope: Page | Locator, button: string): Promise<void> {
  return scope.getByRole("button", { name: button, exact: true }).click();
}

export function field(scope: Page | Locator, label: string): Locator {
  return scope.getByLabel(label, { exact: true });
}

/** Types into fields, by their labels. */
export async function fill(scope: Page | Locator, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) {
    await field(scope, label).fill(value);
  }
}

/** Presses a button of the open dialog, and waits until that has closed. */
export async function submit(page: Page, button: string): Promise<void> {
  const dialog = page.locator(`[id="${await page.getByRole("dialog").getAttribute("id")}"]`);
  await press(dialog, button);
  await dialog.waitFor({ state: "detached" });
}

export function row(page: Page, text: string): Locator {
  return page.getByRole("row").filter({ has: page.getByText(text, { exact: true }) });
}

/** Waits until a field is marked as at fault, and has the focus. */
export async function expectFault(control: Locator, reason: string | RegExp): Promise<void> {
  const describe = (element: Element) =>
    element.matches('[aria-invalid="true"]:focus')
      ? document.getElementById(`${element.getAttribute("aria-describedby")}`)?.textContent
      : "(not marked)";
  await expect.poll(() => control.evaluate(describe)).toMatch(reason);
}
