import { text } from "node:stream/consumers";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

export function button(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export function press(scope: Page | Locator, name: string): Promise<void> {
  return button(scope, name).click();
}

/** Chooses an item of a menu, which is named by its button, and waits until the menu has closed. */
export async function choose(scope: Page | Locator, menu: string, item: string): Promise<void> {
  const opener = button(scope, menu);
  await opener.click();
  await opener.page().getByRole("menuitem", { name: item }).click();
  await opener.page().getByRole("menu").waitFor({ state: "detached" });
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

/** Presses a button of the dialog that has it, and waits until that has closed. */
export async function submit(page: Page, name: string): Promise<void> {
  const id = await page
    .getByRole("dialog")
    .filter({ has: button(page, name) })
    .getAttribute("id");
  const dialog = page.locator(`[id="${id}"]`);
  await press(dialog, name);
  await dialog.waitFor({ state: "detached" });
}

/** Leaves a dialog that has unsaved work by its Cancel button, and agrees to lose that. */
export async function discard(page: Page): Promise<void> {
  await press(page.getByRole("dialog"), "Cancel");
  await submit(page, "Discard");
}

/** Clicks twice in one place, as one double click. The second half lands once `between` has settled. */
export async function doubleClick(control: Locator, between?: () => Promise<unknown>): Promise<void> {
  await control.click();
  await between?.();
  await control.page().mouse.down({ clickCount: 2 });
  await control.page().mouse.up({ clickCount: 2 });
}

export function row(page: Page, text: string): Locator {
  return page.getByRole("row").filter({ has: page.getByText(text, { exact: true }) });
}

export function focused(control: Locator): Locator {
  return control.and(control.page().locator(":focus"));
}

export function expectText(locator: Locator) {
  return expect.poll(() => locator.innerText());
}

export function expectValue(control: Locator) {
  return expect.poll(() => control.inputValue());
}

/** Sets a filter that lives in the URL, and waits until the page has taken it up. */
export async function filter(page: Page, label: string, value: string): Promise<void> {
  await field(page, label).selectOption(value);
  await expectValue(field(page, label)).toBe(value);
}

/** Waits until a field is marked as at fault, and has the focus. */
export async function expectFault(control: Locator, reason: string | RegExp): Promise<void> {
  const describe = (element: Element) =>
    element.matches('[aria-invalid="true"]:focus')
      ? document.getElementById(`${element.getAttribute("aria-describedby")}`)?.textContent
      : "(not marked)";
  await expect.poll(() => control.evaluate(describe)).toMatch(reason);
}

/** Fills in the sign-in form, which is open, and sends it. */
export async function signIn(page: Page, email: string, password: string): Promise<void> {
  await fill(page, { Email: email, Password: password });
  await press(page, "Sign in");
}

/** Returns the text of the file that `start` makes the page download. */
export async function downloaded(page: Page, start: () => Promise<unknown>): Promise<string> {
  const download = page.waitForEvent("download");
  await start();
  return text(await (await download).createReadStream());
}

/** Returns all that the page's origin keeps in the browser's storage, as one text. */
export function storedText(page: Page): Promise<string> {
  return page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
}
