import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Rendered } from "./Rendered";

const html = (text: string) => renderToStaticMarkup(<Rendered text={text} />);

test("HTML stays text", () => {
  expect(html("a <b onclick=x>b</b>")).toBe("<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>");
});

test("an image is only linked", () => {
  const shown = html("![chart](https://example.com/c.png)");
  expect(shown).not.toContain("<img");
  expect(shown).toContain(">[image: chart]</a>");
});

test.each(["javascript:alert(1)", "/api/v1/runs", "data:text/html,x"])("%s is not a link", (href) => {
  expect(html(`[go](${href})`)).toBe("<p>go</p>");
});
