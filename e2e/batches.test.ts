import { chooseFile, openTab, openTask, sendFile } from "./explorer";
import { checkScreen, expect, expectFault, expectText, field, fill, press, submit, test } from "./harness";
import { gate, scripted, scriptModel } from "./workbench/model";
import { weatherTool } from "./workbench/page";

test("a file is mended, mapped, tried, budgeted, paused and retried", async ({ page, toolroom }) => {
  const held = gate();
  await scriptModel(toolroom, ["One"], ["Two"], [held.opened, "Three"], 400, ["Four"]);
  const prompt = { model: scripted, messages: [{ role: "user", content: "{{nights}} nights in {{city}}" }] };
  await toolroom.api("POST /pipelines", {
    name: "trips",
    inputs: ["city", { name: "nights", type: "number" }],
    nodes: [{ id: "draft", kind: "subtask", fields: [{ name: "note", type: "long_text", source: "llm", prompt }] }],
  });
  const csv = (nights: string) => `Booking;Town;Nights\n007;Oslo;2\n008;Lima;${nights}\n009;Rome;1\n010;Bern;4\n`;

  await page.goto("/pipelines/trips");
  await page.getByText("No tasks yet").waitFor();
  await press(page, "Upload rows");
  const dialog = page.getByRole("dialog");
  await chooseFile(page, csv("many"));
  await dialog.getByText("Choose its column").waitFor();
  await field(page, "Column for city").selectOption("Town");
  await dialog.getByText(/^Line 3: nights/i).waitFor();
  expect(await dialog.getByRole("button", { name: "Upload", exact: true }).isDisabled()).toBe(true);

  await chooseFile(page, csv("3"));
  await expectText(dialog.getByRole("table")).toMatch(/Oslo\s+2\s+007/);
  await fill(page, { "Rows to try first": "1", "Budget in dollars": "0,004" });
  await press(page, "Upload 4 rows");
  await expectFault(field(page, "Budget in dollars"), "Must be an amount");
  await field(page, "Budget in dollars").fill("0.004");
  await checkScreen(page, "upload");
  const batch = await sendFile(page);

  await batch.getByText("The other 3 rows should take about $0.0066 and 3,060 tokens.").waitFor();
  await checkScreen(page, "batch");
  await press(batch, "Run the rest");
  await batch.getByText("The budget of $0.004 is spent").waitFor();
  await press(batch, "Settings");
  await fill(page, { Name: "Spring trips", "Runs at once": "1" });
  await submit(page, "Save");
  await press(batch, "Resume");
  await field(page, "Budget in dollars").fill("1");
  await submit(page, "Resume");

  await press(batch, "Pause");
  await batch.getByText("An owner has paused it").waitFor();
  held.open();
  await press(batch, "Resume");
  await press(batch, "Retry 1 failed row");
  await expectText(batch).toMatch(/Spring trips\s+Finished[\s\S]*4 finished[\s\S]*\$0\.0088 of \$1\.00/);

  await press(batch, "Delete");
  await submit(page, "Delete");
  await page.getByText("No batches yet").waitFor();
});

test("a dropped file is sent again under its key, and its batch leads to the waiting runs", async ({
  page,
  toolroom,
}) => {
  const messages = [{ role: "user", content: "What is the weather in {{city}}?" }];
  const prompt = { model: "demo/scripted", messages, tools: [weatherTool()] };
  await toolroom.api("POST /pipelines", {
    name: "trips",
    inputs: ["city"],
    nodes: [{ id: "draft", kind: "subtask", fields: [{ name: "note", type: "long_text", source: "llm", prompt }] }],
  });
  await page.goto("/pipelines/trips");
  await press(page, "Upload rows");
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(['{"city": "Oslo"}\n{"city": "Lima"}\n'], "trips.jsonl"));
    return dropped;
  });
  await page.getByText("drop it here").dispatchEvent("drop", { dataTransfer });

  const keys: unknown[] = [];
  await page.route(/\/tasks\?.*format=jsonl/, (route) =>
    keys.push(route.request().headers()["idempotency-key"]) === 1 ? route.abort() : route.continue(),
  );
  await press(page, "Upload 2 rows");
  await page.getByRole("dialog").getByText("Toolroom cannot be reached").waitFor();
  const batch = await sendFile(page);
  expect(keys).toEqual([expect.any(String), keys[0]]);
  await batch.getByText("2 runs wait for an owner's answer.").waitFor();

  const task = await openTask(page, 1);
  await task.getByRole("link", { name: "Answer the run" }).click();
  await press(page, "Add Response");
  await field(page, "Response").fill("Sleet");
  await press(page, "Continue");
  await page.getByText("Completed").waitFor();
  await page.getByRole("link", { name: "Open the task" }).click();
  await expectText(task).toMatch(/Finished[\s\S]*Sleet/);

  await openTab(page, "Batches");
  await press(batch, "Cancel the batch");
  await submit(page, "Cancel the batch");
  await expectText(batch).toMatch(/Cancelled[\s\S]*1 finished\s+1 cancelled/);
});
