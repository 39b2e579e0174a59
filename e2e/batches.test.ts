import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { asking, calling, inputField, llmField } from "./documents";
import { chooseFile, openTab, openTask, sendFile } from "./explorer";
import {
  checkScreen,
  expect,
  expectFault,
  expectText,
  field,
  fill,
  press,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { gate, scripted, scriptModel } from "./workbench/model";
import { weatherTool } from "./workbench/page";

test("a file is corrected, mapped, tried, budgeted, paused and retried", async ({ page, toolroom }) => {
  const held = gate();
  await scriptModel(toolroom, ["One"], ["Two"], [held.opened, "Three"], 400, ["Four"]);
  const prompt = { model: scripted, messages: asking("{{nights}} nights in {{city}}") };
  await toolroom.api("POST /pipelines", {
    name: "trips",
    inputs: ["city", { name: "nights", type: "number" }],
    nodes: [{ id: "draft", kind: "subtask", fields: [llmField("note", prompt)] }],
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
  const messages = asking("What is the weather in {{city}}?");
  const prompt = { model: "demo/scripted", messages, tools: [weatherTool()] };
  await toolroom.api("POST /pipelines", {
    name: "trips",
    inputs: ["city"],
    nodes: [{ id: "draft", kind: "subtask", fields: [llmField("note", prompt)] }],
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
  await batch.getByText("2 runs wait for an answer or a sign-in.").waitFor();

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

/** Publishes a pipeline whose one field can pay, and returns the payments that arrive. */
async function publishPayments(toolroom: Toolroom, ...nodes: object[]) {
  const bank = await startBackend(() => ({ paid: true }));
  const tools = [weatherTool({ request: { type: "http", method: "post", url: bank.url } }, "pay")];
  const prompt = { model: scripted, messages: asking("{{city}}"), tools };
  const fields = [llmField("note", prompt)];
  await toolroom.api("POST /pipelines", {
    name: "trips",
    inputs: ["city"],
    nodes: [{ id: "draft", kind: "subtask", fields, next: nodes.length > 0 ? "later" : "end" }, ...nodes],
  });
  return bank.requests;
}

const pay = (location: string) => [calling("pay", { location })];

test("a trial says what it has not priced, and a cancellation counts the failed rows", async ({ page, toolroom }) => {
  await scriptModel(toolroom, 400, 400, ["Three"]);
  const prompt = { model: scripted, messages: asking("{{remark}}") };
  await publishPayments(toolroom, {
    id: "later",
    kind: "subtask",
    fields: [inputField("remark", "short_text"), llmField("summary", prompt)],
  });
  const rows = ["Oslo", "Lima", "Rome", "Bern", "Kyiv"].map((city) => ({ city }));
  await toolroom.api("POST /pipelines/trips/tasks?try=3&concurrency=1&wait=1m", rows);

  await page.goto("/pipelines/trips/batches");
  const batch = page.getByRole("article");
  await expectText(batch).toMatch(/The other 2 rows should take about \$0\.0044 .* not yet priced.*: summary\./);
  await press(batch, "Cancel the batch");
  await page.getByText("This ends its 5 unfinished tasks, with the 2 failed, for good").waitFor();
  await checkScreen(page, "batch-cancel");
  await submit(page, "Cancel the batch");
  await expectText(batch).toMatch(/5 cancelled/);
});

test("a batch that has paused for want of a price is resumed once there is one", async ({ page, toolroom }) => {
  await scriptModel(toolroom, ["One"], ["Two"]);
  await toolroom.api("PATCH /providers/local", { prices: {} });
  await publishPayments(toolroom);
  await toolroom.api("POST /pipelines/trips/tasks?budget_usd=1&wait=1m", [{ city: "Oslo" }, { city: "Lima" }]);

  await page.goto("/pipelines/trips/batches");
  const batch = page.getByRole("article");
  await expectText(batch).toMatch(/Unknown of \$1\.00[\s\S]*add its prices and resume/);
  await toolroom.api("PATCH /providers/local", { prices: { chat: { input: 2, output: 10 } } });
  await press(batch, "Resume");
  await checkScreen(page, "batch-unpriced");
  await submit(page, "Resume");
  await expectText(batch).toMatch(/Finished[\s\S]*\$0\.0044 of \$1\.00/);
});

test("a field that is generated again pays only when an owner says so", async ({ page, toolroom }) => {
  await scriptModel(toolroom, pay("Oslo"), ["One"], pay("Oslo"), ["Two"], pay("Oslo"), ["Three"], pay("OSL"));
  const payments = await publishPayments(toolroom);
  await toolroom.api("POST /pipelines/trips/tasks?wait=1m", [{ city: "Oslo" }]);
  async function generateAgain(sendAgain: boolean) {
    await page.goto("/pipelines/trips");
    await field(page, "Select all that match").check();
    await press(page, "Generate again");
    await field(page, "Send writes again").setChecked(sendAgain);
    await submit(page, "Generate again");
  }

  await generateAgain(false);
  await page.getByRole("cell", { name: "Two" }).waitFor();
  await expectText(await openTask(page, 1)).toMatch(/Not sent again[\s\S]*has made this write already/);
  await checkScreen(page, "write-reused");
  expect(payments).toHaveLength(1);

  await generateAgain(true);
  await page.getByRole("cell", { name: "Three" }).waitFor();
  await generateAgain(false);
  await page.getByText("In the inbox").waitFor();
  await page.goto("/inbox");
  await press(page, "pay");
  await page.getByText("Its task has written before.").waitFor();
  await checkScreen(page, "write-held");
  expect(payments).toHaveLength(2);
});

test("a corrected file's batch says what it has kept, and its failed row can be sent again", async ({
  page,
  toolroom,
}) => {
  const held = gate();
  await scriptModel(toolroom, ["One"], 400, pay("Lima"), [held.opened, "Two"], pay("Rome"), 400, pay("Rome"), [
    "Three",
  ]);
  const payments = await publishPayments(toolroom);
  const upload = "POST /pipelines/trips/tasks?source=trips&budget_usd=1";
  await toolroom.api(`${upload}&concurrency=1&wait=1m`, [{ city: "Oslo" }, { city: "Lmia" }]);
  await toolroom.api(upload, [{ city: "Oslo" }, { city: "Lima" }, { city: "Rome" }]);

  await page.goto("/pipelines/trips/batches");
  const batch = page.getByRole("article").first();
  await expectText(batch).toMatch(/The budget allows 1 run at once[\s\S]*1 row had finished in an earlier batch/);
  await checkScreen(page, "batch-kept");
  held.open();
  await expectText(batch).toMatch(/2 finished[\s\S]*1 failed/);

  await batch.getByRole("link", { name: "1 failed" }).click();
  await field(page, "Select all that match").check();
  await press(page, "Retry");
  await field(page, "Send writes again").check();
  await checkScreen(page, "retry-send-again");
  await submit(page, "Retry");
  await expect.poll(() => payments.length).toBe(3);

  await page.goto("/pipelines/trips/charts");
  await page.getByRole("heading", { name: "By tool" }).waitFor();
  await checkScreen(page, "charts-after-correction");
});

test("a restored batch holds its writes until its owner says otherwise", async ({ page, toolroom }) => {
  await scriptModel(toolroom, ["One"], pay("Lima"), ["Two"]);
  const payments = await publishPayments(toolroom);
  await toolroom.api("POST /pipelines/trips/tasks?try=1&wait=1m", [{ city: "Oslo" }, { city: "Lima" }]);
  await toolroom.stop();
  const backup = `${toolroom.data}.tar.gz`;
  for (const command of [["backup"], ["restore", "--replace"]]) {
    const args = [...command, backup, "--data", toolroom.data];
    execFileSync(process.env.TOOLROOM_BINARY ?? "", args, { env: {}, stdio: "pipe" });
  }
  rmSync(backup);
  await toolroom.start();

  await page.goto("/pipelines/trips/batches");
  const batch = page.getByRole("article");
  await batch.getByText("It is from a backup").waitFor();
  await checkScreen(page, "batch-restored");
  await press(batch, "Resume");
  await press(batch, "Run the rest");
  await batch.getByText("1 run waits for an answer or a sign-in.").waitFor();
  expect(payments).toHaveLength(0);
  await press(batch, "Send without approval");
  await checkScreen(page, "batch-send");
  await submit(page, "Send without approval");
  await expectText(batch).toMatch(/Finished[\s\S]*2 finished/);
  expect(payments).toHaveLength(1);
});
