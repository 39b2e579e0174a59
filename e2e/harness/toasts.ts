import type { Page } from "playwright-core";
import { expect } from "vitest";

declare const window: { toasts: (string | null)[] };

/** Runs in each page. A toast goes after a few seconds, which a slow test may spend on something else. */
export function recordToasts() {
  window.toasts = [];
  const isToaster = (node: Node) => node instanceof Element && node.ariaLabel === "Notifications";
  new MutationObserver((changes) => {
    const added = changes.filter(({ target }) => isToaster(target)).flatMap(({ addedNodes }) => [...addedNodes]);
    window.toasts.push(...added.map((toast) => toast.textContent));
  }).observe(document, { childList: true, subtree: true });
}

/** Waits until the page has shown a toast with a text, since it was loaded. */
export async function expectToast(page: Page, text: string): Promise<void> {
  await expect.poll(() => page.evaluate(() => window.toasts)).toContainEqual(expect.stringContaining(text));
}
