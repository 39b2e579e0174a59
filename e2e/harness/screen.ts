import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/**
 * Fails if axe finds a serious fault in either theme. If TOOLROOM_SCREENSHOTS names a folder,
 * it also saves NAME-THEME-WIDTH.png there.
 */
export async function checkScreen(page: Page, name: string): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(axe.source);
  }
  for (const theme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme: theme });
    await saveScreenshots(page, `${name}-${theme}`);
    expect(await seriousFaults(page, theme === "dark"), `${name}, in the ${theme} theme`).toEqual([]);
  }
}

/** Themes differ only in colour, so the other rules need to run in just one. */
function seriousFaults(page: Page, onlyColours: boolean): Promise<string[]> {
  return page.evaluate(async (onlyColours) => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
      runOnly: onlyColours ? ["color-contrast", "link-in-text-block"] : undefined,
      resultTypes: ["violations"],
      preload: false,
    });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`));
  }, onlyColours);
}

async function saveScreenshots(page: Page, name: string) {
  const folder = process.env.TOOLROOM_SCREENSHOTS;
  if (!folder) {
    return;
  }
  for (const width of [1024, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    await page.screenshot({ path: join(folder, `${name}-${width}.png`) });
  }
}
