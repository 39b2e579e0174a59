import type { Page } from "playwright-core";
import { choose, expectToast, field, press, type Toolroom } from "../harness";

/** Replaces the JSON of the tool that is open. */
export async function pasteTool(page: Page, tool: object | string) {
  await field(page, "Tool JSON").press("ControlOrMeta+a");
  await page.keyboard.insertText(typeof tool === "string" ? tool : JSON.stringify(tool, null, 2));
}

/** A tool with one required parameter, `location`. */
export function weatherTool(more = {}, name = "get_weather") {
  const location = { type: "string", description: "The city and state, e.g. San Francisco, CA" };
  const parameters = { type: "object", properties: { location }, required: ["location"] };
  const schema = { name, description: "Get the current weather in a given location", parameters };
  return { type: "function", definition: { schema }, ...more };
}

/** The parts of a prompt's page. */
export function workbench(page: Page) {
  const editor = page.getByRole("region", { name: "Editor" });
  const playground = page.getByRole("region", { name: "Playground" });
  return {
    editor,
    playground,
    tool: (name: string) => editor.getByRole("button").filter({ hasText: name }),
    message: (n: number) => field(editor, `Message ${n}`),
    call: (name: string) => playground.getByRole("region", { name: `Tool call ${name}` }),
    said: (role: "User" | "Assistant" | "Tool") => playground.getByRole("article", { name: `${role} message` }),
    run: () => press(playground, "Run"),
    until: (status: string) => field(playground, "Run status").getByText(status).waitFor(),
    async attach(n: number, ...files: { name: string; mimeType: string; buffer: Buffer }[]) {
      const chooser = page.waitForEvent("filechooser");
      await choose(field(editor, `Message ${n}`), "Message actions", "Attach an image or a PDF");
      await (await chooser).setFiles(files);
    },
    async save(version: number) {
      await press(page, "Save");
      await expectToast(page, `Saved version ${version}`);
    },
  };
}

/** Saves a prompt named `trip`, and opens it. */
export async function openPrompt(page: Page, toolroom: Toolroom, document = {}) {
  const messages = [{ role: "user", content: "What is the weather in Oslo?" }];
  await toolroom.api("POST /prompts", { name: "trip", model: "demo/scripted", messages, ...document });
  await page.goto("/prompts/trip");
  return workbench(page);
}

export async function savedDocument(toolroom: Toolroom, ref = "trip") {
  return (await toolroom.api<{ document: Record<string, unknown> }>(`GET /prompts/${ref}`)).document;
}

/** One pixel. */
export const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPj/HwADBwIAMCbHYQAAAABJRU5ErkJggg==";
