import type { Page } from "playwright-core";
import { choose, field, fill, press, submit } from "./harness";

type Plan = {
  name: string;
  /** The name of the one input. */
  input: string;
  /** The user message of the LLM field's prompt. */
  message: string;
  /** The names of the endpoints that the LLM field binds. */
  endpoints: string[];
  toolHistory?: boolean;
};

/** Opens a node or a field from the side panel's list. */
export function openItem(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name: new RegExp(`^${name} `) }).click();
}

export async function publish(page: Page, version: number): Promise<void> {
  await press(page, "Publish");
  await page.getByText(`v${version}`, { exact: true }).waitFor();
}

/**
 * Builds and publishes a pipeline, and ends on its Builder tab. The node `subtask` has the LLM field `answer` and the
 * input field `note`. It leads to `review`, which fails back to it.
 */
export async function buildPipeline(page: Page, { name, input, message, endpoints, toolHistory }: Plan): Promise<void> {
  await page.goto("/pipelines");
  await page.getByRole("link", { name: "New Pipeline" }).click();
  await fill(page, { Name: name, "Name of input 1": input });
  await openItem(page, "subtask");

  await openItem(page, "answer");
  await page.getByRole("region", { name: "Messages" }).getByRole("textbox").last().fill(message);
  await page.getByRole("switch", { name: "Tool History" }).setChecked(toolHistory ?? false);
  for (const endpoint of endpoints) {
    await press(page, "Add Binding");
    await field(page, "Endpoint").selectOption(endpoint);
    await submit(page, "Apply");
  }
  await press(page, "Back to the node");

  await choose(page, "Add field", "Input field");
  await press(page, "Back to the node");
  await choose(page, "Add node", "Review");
  await publish(page, 1);
}
