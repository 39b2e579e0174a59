import type { Locator, Page } from "playwright-core";
import { asking, calling } from "./documents";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  expect,
  expectFault,
  expectText,
  expectValue,
  field,
  fill,
  filter,
  focused,
  hurryPolls,
  press,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { addModel, type ChatRequest, gate, type Piece, scripted, scriptModel } from "./workbench/model";
import { weatherTool, workbench } from "./workbench/page";

const part = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const link = (scope: Page | Locator, name: string) => scope.getByRole("link", { name, exact: true });
const rowOf = (page: Page, table: string, text: string) => part(page, table).getByRole("row").filter({ hasText: text });

async function runCheck(toolroom: Toolroom, request: object): Promise<string> {
  const { suite, id } = await toolroom.api<{ suite: string; id: string }>("POST /suite-checks?wait=5m", request);
  return `/suites/${suite}/checks/${id}`;
}

/** Looks up the weather, and should then book. If it is told to be brief, it cancels instead, except in Bergen. */
function travelAgent({ messages }: ChatRequest): Piece[] {
  const [system, user] = messages.map(({ content }) => content);
  if (user?.includes("<conversation>")) {
    return ["It has booked the trip.\nVerdict: yes"];
  }
  const location = user?.split(" ").at(-1);
  const errs = system?.includes("brief") !== (location === "Bergen");
  const turns = [calling("get_weather", { location }), calling(errs ? "cancel" : "book", { location }), "Done."];
  return [turns[messages.filter(({ role }) => role === "tool").length]];
}

test("a check says that a variant is worse, and a lost case is compared and forked where it went wrong", async ({
  page,
  toolroom,
}) => {
  await addModel(toolroom, (request) => ({ turn: travelAgent(request) }));
  for (const content of ["Plan trips.", "Be brief."]) {
    const messages = [{ role: "system", content }, ...asking("Go to {{city}}")];
    await toolroom.api("POST /prompts", { name: "trip", model: scripted, messages, tools: [weatherTool()] });
  }
  const cities = ["Bergen", "Oslo", "Lima", "Cusco", "Quito", "Cali", "Salta", "Sucre", "Natal", "Recife"];
  await toolroom.api("POST /suites", {
    name: "trips",
    prompt: "trip@1",
    variants: [{ name: "today" }, { name: "brief", prompt: "trip@2", settings: { temperature: 0.5 } }],
    mocks: [
      { tool: "get_weather", result: "Sunny" },
      { tool: "book", result: "Booked by the mock" },
    ],
    scores: [{ name: "solved", judge: { model: "local/chat-mini", question: "Was it booked?" } }],
    cases: cities.map((city, i) => ({
      name: city,
      tags: [i < 2 ? "north" : "south"],
      variables: { city },
      tools: [weatherTool({}, "book"), weatherTool({}, "cancel")],
      expect: { calls: [{ tool: "get_weather" }, { tool: "book" }] },
    })),
  });
  await page.goto(await runCheck(toolroom, { suite: "trips" }));

  await page.getByRole("heading", { name: "brief is worse than today: of 10 cases it gains 1 and loses 9" }).waitFor();
  await page.getByRole("img", { name: /today: 90% \(59.6% to 98.2%\), at \$0.0064 a try. brief: 10%/ }).waitFor();
  await expectText(rowOf(page, "Variants", "brief")).toMatch(
    /trip v2 on local\/chat.*temperature: 0.5.*−80 points.*Worse.*Side runs: unknown/s,
  );
  expect(await link(page, "trip v2").getAttribute("href")).toBe("/prompts/trip/versions?version=2&against=1");
  await expectText(rowOf(page, "Scores", "solved")).toContain("on 9 cases");
  await expectText(rowOf(page, "Tools called in place of others", "book")).toMatch(/book\s+cancel\s+1 case\s+9 cases/);
  await expectText(part(page, "Gained")).toContain("Bergen");
  await press(page, "Show more lost cases");
  await part(page, "Lost").getByText("Recife").waitFor();
  await checkScreen(page, "check-variants");

  // A rate leads to its cases, and the URL keeps the choices.
  await link(rowOf(page, "Rates by tag", "north"), "50%")
    .last()
    .click();
  const cases = part(page, "Cases");
  const names = () => cases.locator("button strong").allInnerTexts();
  await expect.poll(names).toEqual(["Oslo"]);
  await cases.getByRole("radio", { name: "Gained" }).click();
  await page.waitForURL(/show=gained/);
  await page.reload();
  await expect.poll(names).toEqual(["Bergen"]);
  await cases.getByRole("button", { name: /^Bergen/ }).click();
  await cases.getByText("solved: 1 · It has booked the trip.").waitFor();
  expect(await link(cases, "Judge").getAttribute("href")).toMatch(/^\/runs\/run_/);
  expect(await link(cases, "Score by hand").getAttribute("href")).toMatch(/^\/scores\?batch=check_/);
  await filter(page, "Variant", "today");
  await expect.poll(names).toEqual(["Bergen", "Oslo"]);

  await link(part(page, "Lost"), "Compare").first().click();
  await page.getByRole("heading", { name: "Oslo" }).waitFor();
  await page.getByText("First difference, in turn 2: cancel in place of book.").waitFor();
  await expectText(part(page, "Right")).toMatch(/^brief\s+Failed/);
  await checkScreen(page, "case-comparison");
  await link(page, "Next lost case").click();
  await page.getByRole("heading", { name: "Lima" }).waitFor();
  await page.goBack();
  await page.goBack();
  await focused(link(part(page, "Lost"), "Compare").first()).waitFor();

  // The fork has the variant's prompt and the case's tools, and the mock answers a call that this try never made.
  await link(part(page, "Lost"), "Fork").first().click();
  const { playground, message, run, until } = workbench(page);
  await expectText(field(playground, "Go on from").locator(":checked")).toBe("After round 1");
  await playground.getByText("the recording has no result for this call of cancel").waitFor();
  expect(await button(page, "Add Score").count()).toBe(0);
  await run();
  await playground.getByText("The two runs have done the same.").waitFor();
  await expectValue(message(1).locator("textarea")).toBe("Be brief.");
  await message(1).locator("textarea").fill("Be thorough.");
  await press(playground, "Run again");
  await until("Completed");
  await playground.getByText("Booked by the mock").waitFor();

  await link(page, "Check of trips").click();
  await asPhone(page);
  await page.getByRole("img", { name: /^Pass rate/ }).scrollIntoViewIfNeeded();
  await checkPhone(page, "check-variants", page.getByRole("img", { name: /^Pass rate/ }));
});

test("with repeats a try that passed is set beside one that failed, even once a run is gone", async ({
  member,
  toolroom,
}) => {
  await scriptModel(toolroom, 401, ["Yes"], ["Yes"], ["Yes"], ["Yes"], ["No"]);
  const backend = await startBackend(() => ({}));
  const suite = {
    name: "flaky",
    prompt: {
      model: scripted,
      messages: asking("Agree"),
      tools: [weatherTool({ request: { method: "get", url: backend.url } })],
    },
    variants: [{ name: "today" }, { name: "mini", model: "local/chat-mini" }],
    mocks: [{ tool: "get_weather", live: true }],
    cases: [{ name: "agrees", expect: { answer: { equals: "Yes" } } }],
  };
  const viewer = await member("viewer");
  const searches: (string | null)[] = [];
  viewer.on("request", (request) => searches.push(new URL(request.url()).searchParams.get("change")));
  await viewer.goto(await runCheck(toolroom, { suite, repeat: 3, concurrency: 1 }));
  await viewer.getByRole("img", { name: /today: 100% .* mini: 66.7% .* at an unknown cost/ }).waitFor();
  await expectText(part(viewer, "Conclusion")).toMatch(
    /would settle.*1 try had an error.*even if they write: get_weather/s,
  );
  await expectText(part(viewer, "Lost")).toContain("2 of 3 passed, against 2 of 2. The answer differs");
  const changes = viewer.getByRole("button", { name: /^(Retry|Accept|Settings)/ });
  expect(await link(viewer, "Fork").or(changes).count()).toBe(0);

  await link(part(viewer, "Lost"), "Compare").click();
  const tryOf = (side: string) => field(part(viewer, side), "Try");
  await expectText(tryOf("Left").locator(":checked")).toBe("Try 2: passed");
  await expectText(tryOf("Right").locator(":checked")).toBe("Try 3: failed");
  const gone = await tryOf("Left").inputValue();
  await tryOf("Right").selectOption("Try 1: passed");
  await viewer.getByText("The two runs have done the same.").waitFor();
  expect(searches.filter(Boolean), "by the counts, there is no gained case and no next lost one").toEqual(["lost"]);

  await link(viewer, "Check of flaky").click();
  const notFound = { status: 404, contentType: "application/problem+json", body: "{}" };
  await viewer.route(new RegExp(`/api/v1/runs/${gone}`), (route) => route.fulfill(notFound));
  await link(part(viewer, "Lost"), "Compare").click();
  await viewer.getByText("A run of this case is no longer kept").waitFor();
  await expectText(part(viewer, "What the check found in mini")).toContain("The answer differs");
});

test("a check is tried out, kept to a budget, paused and retried like a batch", async ({ page, toolroom }) => {
  const held = gate();
  await scriptModel(toolroom, ["One"], 401, [held.opened, "Three"], ["Four"], ["Two"]);
  const cases = ["one", "two", "three", "four"].map((name) => ({ name }));
  const prompt = { model: scripted, messages: asking("Count"), tools: [weatherTool()] };
  const mocks = [{ tool: "get_weather", simulate: { model: "local/chat-mini" } }];
  await toolroom.api("POST /suites", { name: "count", prompt, mocks, cases });

  await hurryPolls(page);
  await page.goto("/suites/count");
  await press(page, "Run");
  await page.getByText("Budget and pace").click();
  await fill(page, { "Cases to try first": "1", "Runs at once": "1", "Budget in dollars": "1,5" });
  await press(page.getByRole("dialog"), "Run");
  await expectFault(field(page, "Budget in dollars"), "amount");
  await fill(page, { "Budget in dollars": "1" });
  await page.getByText("local/chat-mini has no price").waitFor();
  await fill(page, { "Budget in dollars": "" });
  await submit(page, "Run");
  await page.getByText("Its trial ends with case 1").waitFor();
  await page.getByText(/The other 3 tries should take about/).waitFor();

  await press(page, "Settings");
  await fill(page, { "Budget in tokens": "1", "Cases to try first": "" });
  await submit(page, "Save");
  await page.getByText("The budget of 1 tokens is spent").waitFor();
  await press(page, "Resume");
  await fill(page, { "Budget in tokens": "" });
  await submit(page, "Resume");

  await button(page, "Retry 1 error").waitFor();
  await press(page, "Pause");
  await page.getByText("An owner has paused it").waitFor();
  held.open();
  await page.getByText("The figures are of the cases so far, with 1 try to go.").waitFor();

  await press(page, "Resume");
  await page.getByRole("heading", { name: "3 of 4 cases passed, 1 had an error" }).waitFor();
  await page.locator("header").getByText("Errors", { exact: true }).waitFor();
  await expectText(part(page, "Conclusion")).toMatch(/is in no rate.*only after a retry.*“two”.*the script says no/s);
  await page.getByRole("button", { name: /^two/ }).getByText("Error", { exact: true }).waitFor();
  expect(await page.getByText("Failed", { exact: true }).count()).toBe(0);
  expect(await button(page, "Accept new behaviour").count()).toBe(0);
  await checkScreen(page, "check-errors");
  await press(page, "Retry");
  await page.getByRole("heading", { name: "4 of 4 cases passed" }).waitFor();
  await page.getByRole("button", { name: /^two/ }).getByText("Passed").waitFor();
  expect(await page.locator("main :is(table, figure, select)").count()).toBe(0);
});
