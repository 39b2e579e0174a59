import type { Page } from "playwright-core";
import { asking, calling, inputField } from "./documents";
import {
  checkScreen,
  choose,
  expect,
  expectFault,
  expectToast,
  expectValue,
  field,
  fill,
  filter,
  focused,
  mcpServer,
  press,
  row,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { sheet } from "./queue";
import { scripted, scriptModel } from "./workbench/model";

type Item = { id: string; preview: string };

/** Publishes the pipeline `orders`, and makes a task of each question. */
async function publish(toolroom: Toolroom, questions: string[], ...nodes: object[]) {
  await toolroom.api("POST /pipelines", { name: "orders", inputs: ["question"], nodes });
  await toolroom.api(
    "POST /pipelines/orders/tasks",
    questions.map((question) => ({ question })),
  );
  await expect.poll(() => available(toolroom)).toEqual(questions);
}

async function available(toolroom: Toolroom): Promise<string[]> {
  const { items } = await toolroom.api<{ items: Item[] }>("GET /assignments?status=available");
  return items.map(({ preview }) => preview);
}

const showing = (page: Page, question: string) => sheet(page).getByText(question, { exact: true }).waitFor();
const repliesToNext = () => performance.getEntries().filter(({ name }) => name.includes("/assignments/next")).length;
const idOf = (page: Page) => new URL(page.url()).pathname.split("/").at(-1);

async function start(page: Page) {
  await page.goto("/");
  await press(page, "Start working");
  await page.getByText("Yours until").waitFor();
}

test("a tasker fills in every type of field, and a reload loses nothing", async ({ member, toolroom }) => {
  const fields = [
    inputField("summary", "short_text"),
    inputField("urgent", "boolean"),
    inputField("amount", "number"),
    inputField("due", "datetime"),
    inputField("tone", "select", { options: ["calm", "upset"] }),
    inputField("stars", "rating"),
    inputField("order", "json", { schema: { type: "object" } }),
    inputField("reply", "long_text", { optional: true }),
    inputField("query", "code", { optional: true }),
  ];
  const node = { id: "sort", kind: "subtask", title: "Sort it", instructions: "Read the **whole** question.", fields };
  await publish(toolroom, ["<b>Where is it?</b>", "Can I return it?", "Can I return it?"], node);
  const page = await member("tasker");
  await page.goto("/");
  await page.getByRole("link", { name: "Where is it?" }).click();
  await press(page, "Claim");
  await focused(field(page, "summary")).waitFor();
  await page.keyboard.type("Late parcel");
  await page.getByText("Draft saved").waitFor();

  await page.route("**/draft*", (route) => route.fulfill({ status: 429 }));
  await fill(page, { amount: "12,5", due: "2026-03-31", order: '{"id": 9007199254740993' });
  await page.getByRole("radio", { name: "No" }).check();
  await field(page, "tone").selectOption("upset");
  await page.reload();
  await press(page, "Submit");
  await expectFault(field(page, "order"), "order is not valid JSON");
  await page.keyboard.press("End");
  await page.keyboard.type("}");
  await press(page, "Submit");
  await expectFault(field(page, "amount"), "Must be a number");
  await checkScreen(page, "queue-subtask");
  await fill(page, { amount: "12345678901234567890.10" });
  await press(page, "Submit");
  await expectFault(page.getByRole("radio", { name: "1" }), "stars is required");
  await page.keyboard.press("ArrowRight");

  await expect.poll(() => page.evaluate(repliesToNext)).toBe(1);
  await page.route("**/assignments/next*", () => undefined); // so only the one that was loaded ahead can be shown
  await page.keyboard.press("Control+Enter");
  await showing(page, "Can I return it?");
  await expectValue(focused(field(page, "summary"))).toBe("");

  await page.goto("/queue?show=submitted");
  await page.getByRole("link", { name: "Where is it?" }).click();
  await page.getByText("You submitted this").waitFor();
  await expect
    .poll(() => page.getByRole("definition").allInnerTexts())
    .toEqual([
      ...["<b>Where is it?</b>", "Late parcel", "No", "12345678901234567890.10", "2026-03-31", "upset", "2 of 5"],
      ...['{\n  "id": 9007199254740993\n}', "Empty", "Empty"],
    ]);
  await checkScreen(page, "queue-submitted");
});

test("reviewers side by side get different items, and give back the one ahead", async ({ member, toolroom }) => {
  await publish(toolroom, ["one", "two", "three", "four", "five", "six"], { id: "check", kind: "review" });
  const [first, second] = [await member("reviewer"), await member("owner")];
  await start(first);
  await expect.poll(() => available(toolroom)).toEqual(["three", "four", "five", "six"]);
  await second.goto("/queue");
  await filter(second, "Kind", "subtask");
  await second.getByText("Nothing is waiting for you").waitFor();
  await filter(second, "Pipeline", "orders");
  await filter(second, "Kind", "review");
  await press(second, "Start working");
  await showing(second, "three");
  await expect.poll(() => available(toolroom)).toEqual(["five", "six"]);

  await first.keyboard.press("Control+.");
  await showing(first, "two");
  await expect.poll(() => available(toolroom)).toEqual(["one", "six"]);
  await first.keyboard.press("Control+Shift+Enter");
  await expectFault(field(first, "Reason"), "Reason is required");
  await first.keyboard.type("Too short");
  await first.keyboard.press("Control+.");
  await first.getByRole("dialog", { name: "Skip and drop your draft?" }).waitFor();
  await submit(first, "Cancel");
  await first.keyboard.press("Control+Enter");
  await submit(first, "Quarantine");
  await showing(first, "five");
  await first.getByRole("link", { name: "Queue" }).first().click();
  await row(first, "five").getByText("Yours until").waitFor();
  await first.getByRole("table", { name: "Available" }).getByText("six").waitFor();
  await checkScreen(first, "queue");

  await choose(second, "Account: Owner", "Sign out");
  await expect.poll(() => available(toolroom)).toEqual(["one", "four", "six"]);
  const ahead = first.waitForEvent("requestfinished", (request) => request.url().includes("/assignments/next"));
  await press(first, "Continue");
  await ahead;
  await showing(first, "five");
  expect(await available(toolroom)).toEqual(["four", "six"]);
  await first.goto("/queue"); // as closing the tab would
  await expect.poll(() => available(toolroom)).toEqual(["one", "four", "six"]);
  await first.getByRole("table", { name: "Yours" }).getByText("five").click();
  await showing(first, "five");
  await first.keyboard.press("Control+/");
  await expect.poll(() => available(toolroom)).toEqual(["one", "four", "five", "six"]);
  expect(await toolroom.api("GET /pipelines/orders/tasks?status=quarantined")).toMatchObject({
    items: [{ fields: { question: "two" } }],
  });
});

test("a submit after the claim has ended keeps what was typed", async ({ member, toolroom }) => {
  await publish(toolroom, ["one", "two"], { id: "reply", kind: "subtask", fields: [inputField("reply", "long_text")] });
  const page = await member("tasker");
  const typeAndLoseClaim = async (reply: string) => {
    await fill(page, { reply });
    await page.getByText("Draft saved").waitFor();
    await page.request.post(`/api/v1/assignments/${idOf(page)}/release`, { failOnStatusCode: true });
    await press(page, "Submit");
    await page.getByText("You do not hold this assignment").waitFor();
  };
  await start(page);
  await page.route("**/draft*", (route) => route.fulfill({ status: 429 }), { times: 1 }); // it is sent again unasked
  await typeAndLoseClaim("Sent in the end");
  await checkScreen(page, "queue-lapsed");
  await press(page, "Claim again and resubmit");
  await showing(page, "two");
  expect(JSON.stringify(await toolroom.api("GET /pipelines/orders/tasks?status=finished"))).toContain("in the end");

  await typeAndLoseClaim("Too late");
  await toolroom.api(`POST /assignments/${idOf(page)}/claim`);
  await press(page, "Claim again and resubmit");
  await page.getByText("Someone else holds this assignment").waitFor();
  await expectValue(field(page, "reply")).toBe("Too late");
  await page.reload();
  await page.getByRole("region", { name: "What you had typed" }).getByText("Too late").waitFor();
  await checkScreen(page, "queue-taken");
  await press(page, "Take the next one");
  await page.getByText("Nothing is waiting for you").waitFor();
});

test("a reviewer corrects a value, and sees calls only where Tool History is on", async ({ member, toolroom }) => {
  const server = await startBackend(mcpServer([{ name: "find_order" }, { name: "check_fraud" }]));
  await toolroom.api("POST /endpoints", { name: "shop", kind: "mcp", url: server.url });
  const lookUp = (tool: string) => [calling(tool, { order: "007" })];
  await scriptModel(toolroom, lookUp("find_order"), ["It ships on Monday."], lookUp("check_fraud"), ["low"]);
  const generated = (name: string, content: string, more: object) => {
    const prompt = {
      model: scripted,
      messages: asking(content),
      bindings: [{ endpoints: [{ endpoint: "shop", tools: "all" }] }],
    };
    return { name, type: "long_text", source: "llm", prompt, ...more };
  };
  const fields = [
    generated("answer", "{{question}}", { editable: true, tool_history: true }),
    generated("risk", "{{answer}}", {}),
  ];
  await publish(toolroom, ["Where is order 007?"], { id: "check", kind: "review", fields });
  const page = await member("reviewer");
  await start(page);

  await fill(page, { answer: "It ships on Tuesday." });
  await page.getByRole("figure").getByText("It ships on Monday.").waitFor();
  await page.getByText("1 tool call").click();
  await page.getByRole("region", { name: "Tool call find_order" }).waitFor();
  expect(await sheet(page).innerHTML()).not.toMatch(/check_fraud|shop/);
  await checkScreen(page, "queue-review");
  await press(page, "Pass");
  await expectToast(page, "That was the last one for now.");
  expect(JSON.stringify(await toolroom.api("GET /pipelines/orders/tasks?status=finished"))).toContain("Tuesday");
});
