import type { Page } from "playwright-core";

/** Runs in a page. The app polls with setInterval, most often every five seconds. */
function shortenIntervals() {
  const longestMS = 500;
  const { setInterval } = window;
  const sooner = (handler: TimerHandler, ms = 0) => setInterval(handler, Math.min(ms, longestMS));
  Object.assign(window, { setInterval: sooner });
}

/** Makes a page poll twice a second from its next load on, for a test that waits for it to notice a change. */
export async function hurryPolls(page: Page): Promise<void> {
  await page.addInitScript(shortenIntervals);
}
