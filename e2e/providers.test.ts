import { checkScreen, expect, expectText, startBackend, test } from "./harness";
import { png } from "./workbench/page";

test("a run's page says what its model refused, was not shown and did not report", async ({ page, toolroom }) => {
  const model = await startBackend(({ body }, response) => {
    if (body.includes("image_url")) {
      response.statusCode = 400;
      return { error: { message: "unknown variant `image_url`, expected `text`" } };
    }
    return { choices: [{ finish_reason: "stop", message: { refusal: "I cannot help with that." } }] };
  });
  const prices = { chat: { input: 2, output: 10 } };
  await toolroom.api("POST /providers", { name: "local", kind: "openai-chat", base_url: model.url, prices });
  const messages = [
    { role: "user", content: "Draw the sales." },
    { role: "assistant", tool_calls: [{ id: "a", name: "draw", arguments: {} }] },
    { role: "tool", tool_call_id: "a", content: [{ type: "image", url: `data:image/png;base64,${png}` }] },
  ];
  await toolroom.api("POST /runs?wait=30s", { prompt: { name: "chart", model: "local/chat", messages } });

  await page.goto("/runs");
  await page.getByRole("link", { name: "chart" }).click();
  await page.getByText("The model refused").waitFor();
  expect(await page.getByText("I cannot help with that.").count()).toBe(1);
  const turn = page.getByRole("article", { name: "Assistant message" }).last();
  await expectText(turn).toContain("1 image not shown · Tokens not reported");
  await expectText(page.getByRole("main")).toMatch(/Cost\s*Unknown/);
  await checkScreen(page, "run-refused");
});
