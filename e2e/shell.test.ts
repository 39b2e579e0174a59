import { checkScreen, test } from "./harness";

test("opens", async ({ page }) => {
  await page.goto("/servers");
  await page.getByRole("heading", { name: "Servers" }).waitFor();
  await checkScreen(page, "first");
});
