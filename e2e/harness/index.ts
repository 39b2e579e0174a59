import type { Browser, Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { launchChromium, openPage } from "./browser";
import { Toolroom } from "./toolroom";

export { expect } from "vitest";
export { startBackend } from "./backend";
export { type MCPTool, mcpServer } from "./mcp";
export { checkScreen } from "./screen";
export type { Toolroom } from "./toolroom";

type Fixtures = {
  browser: Browser;
  /** A fresh install for each test. */
  toolroom: Toolroom;
  /** Opens a page that is not signed in. A console error, a CSP violation or a request elsewhere fails the test. */
  visitor: () => Promise<Page>;
  /** A page of an admin's, not yet at any URL. */
  page: Page;
};

export const test = base.extend<Fixtures>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await launchChromium();
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  toolroom: async ({ task }, use) => {
    const toolroom = new Toolroom();
    await toolroom.start();
    await use(toolroom);
    await toolroom.remove();
    if (task.result?.state === "fail") {
      console.log(toolroom.log);
    }
  },

  visitor: async ({ browser, toolroom, task }, use) => {
    const faults: string[] = [];
    const pages: Page[] = [];
    await use(async () => {
      const page = await openPage(browser, toolroom.url, faults);
      pages.push(page);
      return page;
    });
    for (const [i, page] of pages.entries()) {
      if (task.result?.state === "fail" && !page.isClosed()) {
        await page.screenshot({
          path: `${process.env.TOOLROOM_SCREENSHOTS ?? "screenshots"}/failed ${task.name} ${i}.png`,
        });
      }
      await page.context().close();
    }
    expect(faults).toEqual([]);
  },

  page: async ({ visitor, toolroom }, use) => {
    const page = await visitor();
    await page.setExtraHTTPHeaders({ Authorization: `Bearer ${toolroom.adminToken}` });
    await use(page);
  },
});
