import type { Locator, Page } from "playwright-core";
import { downloaded, press } from "./harness";

export function openTab(page: Page, name: "Tasks" | "Batches" | "Tool calls" | "Charts"): Promise<void> {
  return page.getByRole("navigation", { name: "Pipeline" }).getByRole("link", { name }).click();
}

/** Chooses a file in the upload dialog, which is open. */
export async function chooseFile(page: Page, content: string | Buffer, name = "rows.csv"): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByText(/^Choose (a|another) file/).click();
  // This is what a browser calls a CSV where Excel is installed.
  await (await chooser).setFiles({ name, mimeType: "application/vnd.ms-excel", buffer: Buffer.from(content) });
}

/** Sends the chosen file, and returns its batch's card. */
export async function sendFile(page: Page): Promise<Locator> {
  await page.getByRole("button", { name: /^Upload [\d,]+ rows?$/ }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.waitForURL(/\/batches/);
  return page.getByRole("article").first();
}

/** From any of a pipeline's tabs, uploads rows, and returns their batch's card. */
export async function uploadCSV(page: Page, csv: string): Promise<Locator> {
  await openTab(page, "Batches");
  await page.getByText("No batches yet").or(page.getByRole("progressbar").first()).waitFor();
  await press(page, "Upload rows");
  await chooseFile(page, csv);
  return sendFile(page);
}

/** From any of a pipeline's tabs, opens a task, and returns its panel. */
export async function openTask(page: Page, row: number): Promise<Locator> {
  await openTab(page, "Tasks");
  await page.getByRole("link", { name: `Row ${row}`, exact: true }).click();
  const panel = page.getByRole("complementary", { name: "Task" });
  await panel.getByRole("region", { name: "Values" }).waitFor();
  return panel;
}

/** From the Tasks tab, downloads the tasks of the current filter, and returns the file's text. */
export function exportTasks(page: Page, format: "CSV" | "JSON Lines" | "OpenAI fine-tuning"): Promise<string> {
  return downloaded(page, async () => {
    await page.getByRole("button", { name: /^Export/ }).click();
    await page.getByRole("menuitem", { name: format, exact: true }).click();
  });
}
