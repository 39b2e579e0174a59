import {
  button,
  checkScreen,
  expect,
  expectFault,
  expectToast,
  field,
  fill,
  needingToken,
  press,
  row,
  startBackend,
  submit,
  test,
} from "./harness";

test("an admin adds, tests, prices and deletes a provider, and the audit log says so", async ({ page, toolroom }) => {
  const key = "key-of-the-model-server-4242";
  const models = await startBackend(
    needingToken(
      () => key,
      () => ({ data: [{ id: "small" }, { id: "large" }] }),
    ),
  );
  await page.goto("/settings");
  await press(page, "Add provider");
  await field(page, "Kind").selectOption("OpenAI-compatible");
  await fill(page, { "Base URL": `${models.url}/v1`, "API key": "a-wrong-key" });
  await submit(page, "Add provider");
  await press(row(page, "local"), "Test connection");
  await expectToast(page, "401");

  await press(row(page, "local"), "Edit");
  await press(page, "Add price");
  await fill(page, { "API key": key, "Model id": "small", Input: "0.25", Output: "two" });
  await press(page, "Save");
  await expectFault(field(page, "Output"), "a number");
  await checkScreen(page, "provider-edit");
  await fill(page, { Output: "2" });
  await submit(page, "Save");
  await press(row(page, "local"), "Test connection");
  await expectToast(page, "local answers, and lists 2 models.");
  expect(await toolroom.api("GET /providers/local")).toMatchObject({
    api_key_preview: "••••4242",
    prices: { small: { input: 0.25, output: 2 } },
  });
  await row(page, "demo").getByText("not an LLM").waitFor();
  await checkScreen(page, "providers");
  await press(row(page, "local"), "Delete");
  await submit(page, "Delete");

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByText("Deleted provider local").waitFor();
  await checkScreen(page, "audit");
  await field(page, "Show changes to").selectOption("Providers");
  await expect
    .poll(() => page.locator("td:first-child").allInnerTexts())
    .toEqual(["Deleted provider local", "Changed provider local\napi_key, prices", "Added provider local"]);
});

test("secrets belong to the project that the switcher names", async ({ page, toolroom }) => {
  await page.goto("/settings/projects");
  await press(page, "Add project");
  await fill(page, { Name: "default" });
  await press(page.getByRole("dialog"), "Add project");
  await expectFault(field(page, "Name"), /already|taken/);
  await fill(page, { Name: "2027" });
  await submit(page, "Add project");
  await press(page, "Project: default");
  await checkScreen(page, "projects");
  await page.getByRole("menuitemradio", { name: "2027" }).click();
  await button(page, "Project: 2027").waitFor();
  await press(row(page, "2027"), "Rename");
  await fill(page, { Name: "support" });
  await submit(page, "Rename");
  await page.waitForURL("/settings/projects?project=support");
  await button(page, "Project: support").waitFor();

  await page.getByRole("link", { name: "Secrets" }).click();
  await page.getByText("No secrets yet").waitFor();
  await checkScreen(page, "secrets-empty");
  await press(page, "Add secret");
  await fill(page, { Name: "SHOP_KEY", Value: "the-key-of-the-shop-9876", Origins: "https://shop.example\nshop" });
  await press(page.getByRole("dialog"), "Add secret");
  await expectFault(field(page, "Origins"), "origins[1]");
  await checkScreen(page, "secret-add");
  await fill(page, { Origins: "https://shop.example" });
  await submit(page, "Add secret");
  await press(row(page, "SHOP_KEY"), "Edit");
  expect(await field(page, "Value").getAttribute("placeholder")).toBe("••••9876");
  await fill(page, { Value: "the-new-key-of-the-shop-5555" });
  await submit(page, "Save");
  await row(page, "SHOP_KEY").getByText("••••5555").waitFor();
  await checkScreen(page, "secrets");
  expect(await toolroom.api("GET /secrets")).toMatchObject({ items: [] });

  await page.goto("/");
  await page.getByRole("button", { name: "Project: default" }).waitFor(); // the name that was chosen is gone
  await page.goto("/settings/secrets?project=support");
  await press(row(page, "SHOP_KEY"), "Delete");
  await submit(page, "Delete");
  await page.getByRole("link", { name: "Projects" }).click();
  await press(row(page, "support"), "Delete");
  await submit(page, "Delete");
  await page.getByRole("button", { name: "Project: default" }).waitFor();
});

test("a token is shown once, has the roles that it was given, and can be revoked", async ({ page, toolroom }) => {
  await page.goto("/settings/tokens");
  await press(page, "Create token");
  await fill(page, { Name: "nightly" });
  await press(page.getByRole("dialog"), "Create token");
  const token = await page.getByRole("textbox", { name: "Token" }).inputValue();
  await submit(page, "Done");
  await row(page, "nightly").getByText("Runner of default").waitFor();
  expect(await page.content()).not.toContain(token);
  await checkScreen(page, "tokens");

  const statusOf = async (path: string) =>
    (await fetch(`${toolroom.url}/api/v1${path}`, { headers: { Authorization: `Bearer ${token}` } })).status;
  expect([await statusOf("/runs"), await statusOf("/providers")]).toEqual([200, 403]);
  await press(row(page, "nightly"), "Revoke");
  await submit(page, "Revoke");
  expect(await statusOf("/runs")).toBe(401);
});
