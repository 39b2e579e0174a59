import { checkScreen, choose, expect, expectText, field, test } from "./harness";
import { openPrompt, weatherTool } from "./workbench/page";

test("a prompt is called as a model, and its run says so", async ({ page, toolroom }) => {
  await openPrompt(page, toolroom, {
    tools: [weatherTool()],
    messages: [{ role: "system", content: "Help {{who}}." }],
  });
  await toolroom.api("PUT /prompts/trip/labels/live", { version: 1 });
  await page.reload();
  await choose(page, "More actions", "Call as a model");
  const code = page.getByRole("dialog").locator("pre");
  await field(page, "Version").selectOption("The label live");
  await expectText(code).toContain('model="trip@live"');
  await checkScreen(page, "as-model");

  await field(page, "API").selectOption("Anthropic Messages");
  await expectText(code).toContain("client.messages.create(");

  await page.getByRole("radio", { name: "curl" }).check();
  async function sendCurl(api: string, path: string): Promise<{ id: string }> {
    await field(page, "API").selectOption(api);
    await expectText(code).toContain(path);
    const [, url = "", body = ""] = /curl '(.*)'[\s\S]*<<'JSON'([\s\S]*)JSON/.exec(await code.innerText()) ?? [];
    const reply = await fetch(url, {
      method: "POST",
      headers: { Authorization: `Bearer ${toolroom.adminToken}` },
      body: body.replace("Hello", "What is the weather in Oslo?"),
    });
    return (await reply.json()) as { id: string };
  }
  expect(await sendCurl("Anthropic Messages", "/v1/messages")).toMatchObject({ stop_reason: "tool_use" });
  expect(await sendCurl("Responses", "/v1/responses")).toMatchObject({ output: [{ type: "function_call" }] });
  const completion = await sendCurl("Chat Completions", "/v1/chat/completions");
  expect(completion).toMatchObject({ choices: [{ finish_reason: "tool_calls" }] });

  await page.goto("/runs");
  await expectText(page.getByRole("row", { name: /trip/ }).first()).toContain("Served");
  await checkScreen(page, "served-runs");
  await page.goto(`/runs/${completion.id}`);
  await expectText(page.getByRole("region", { name: /Tool call/ })).toContain("Handed over");
  await checkScreen(page, "served-run");
});
