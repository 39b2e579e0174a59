import {
  asPhone,
  checkPhone,
  checkScreen,
  expect,
  expectFault,
  expectText,
  field,
  fill,
  filter,
  press,
  submit,
  test,
} from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt } from "./workbench/page";

test("runs are found by session and metadata, and a session reads as one conversation", async ({ page, toolroom }) => {
  const session = "chat/7 100%25?";
  await scriptModel(toolroom, ["**Oslo** is."], ["About 700,000."], 400);
  await toolroom.api("POST /prompts", {
    name: "guide",
    model: scripted,
    messages: [{ role: "system", content: "Be brief." }],
  });
  const messages: { role: string; content: string }[] = [];
  for (const [ticket, content] of ["What is Norway's capital?", "How many live there?", "And in Bergen?"].entries()) {
    messages.push({ role: "user", content });
    const request = { prompt: "guide", messages, session, metadata: { ticket, user: { id: "ann" } } };
    const { output } = await toolroom.api<{ output: string }>("POST /runs?wait=30s", request);
    messages.push({ role: "assistant", content: output });
  }
  await toolroom.api("POST /runs?wait=30s", { prompt: "weather", variables: { city: "Oslo" }, session: "trip" });

  await page.goto("/runs");
  const rows = () => page.getByRole("row").count();
  await expect.poll(rows).toBe(5);
  await press(page, "More filters");
  await fill(page, { "Key 1": "user.id", "Value 1": "ann" });
  await press(page, "Add key");
  await fill(page, { "Key 2": "ticket" });
  await press(page, "Apply");
  await expectFault(field(page, "Value 2"), "is needed");
  await fill(page, { "Value 2": "0" });
  await checkScreen(page, "runs-more-filters");
  await submit(page, "Apply");
  await expect.poll(rows).toBe(2);
  await page.reload();
  await expectText(page.getByRole("row").last()).toContain("Oslo");
  await checkScreen(page, "runs-by-metadata");
  await field(page, "Metadata ticket").selectOption("");
  await expect.poll(rows).toBe(4);
  await press(page, "Clear filters");
  await filter(page, "Session", "trip");
  await expect.poll(rows).toBe(2);
  await press(page, "Clear filters");

  await page.getByRole("link", { name: session }).first().click();
  await page.getByRole("heading", { name: session }).waitFor();
  await page.reload();
  const said = () => page.getByRole("article").locator("p").allInnerTexts();
  await expect
    .poll(said)
    .toEqual(["What is Norway's capital?", "Oslo is.", "How many live there?", "About 700,000.", "And in Bergen?"]);
  await expectText(page.locator("dl")).toMatch(/3 · 1 failed[\s\S]*\$0\.0044[\s\S]*2,000 in, 40 out/);
  await expectText(page.getByRole("region", { name: "Run 3" })).toContain("the script says no");
  await checkScreen(page, "session");
  await press(page, "Show 3 earlier messages");
  await expectText(page.getByRole("region", { name: "Run 2" })).toContain("Be brief.");
  await asPhone(page);
  await checkPhone(page, "session", page.getByRole("link", { name: "Run 1" }));
  await page.getByRole("link", { name: "Run 2" }).click();
  await page.locator("dl").getByRole("link", { name: session }).waitFor();

  await page.goto("/runs/sessions/trip");
  await page.getByRole("link", { name: "Tool calls" }).click();
  await page.getByText("1 call", { exact: true }).waitFor();
  await page.goto("/runs/sessions/none");
  await page.getByText("Not found").waitFor();
});

test("penalties are set in the editor, and reach the model", async ({ page, toolroom }) => {
  const requests = await scriptModel(toolroom, ["Cold."]);
  const { run, until } = await openPrompt(page, toolroom, { model: scripted, settings: { top_k: 40 } });
  const fold = (title: string) => page.locator("summary", { hasText: title }).click();
  await fold("Model settings");
  await fold("Penalties and more");
  await fill(page, { "Frequency penalty": "3", "Presence penalty": "0", "Logit bias": '{"7": -100}' });
  await field(page, "Verbosity").selectOption("low");
  await fold("Penalties and more");
  await fold("Model settings");
  await run();
  await expectFault(field(page, "Frequency penalty"), "from -2 to 2");
  await field(page, "Frequency penalty").fill("-0.5");
  await run();
  await until("Completed");
  expect(requests[0]).toMatchObject({ frequency_penalty: -0.5, top_k: 40, logit_bias: { 7: -100 }, verbosity: "low" });
  expect(requests[0]).not.toHaveProperty("presence_penalty");
  await checkScreen(page, "tuning");
});
