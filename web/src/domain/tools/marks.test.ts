import { expect, test } from "vitest";
import { urlParts } from "./marks";

test("a URL's paths are the server's", () => {
  const parts = urlParts("https://shop.example:8443/v1//a%2Fb/?q=a=b&&bare&%24top=5&empty=#end?x=1");
  expect(parts.map(({ path, value }) => `${path} ${value}`)).toEqual([
    "path.1 v1",
    "path.3 a%2Fb",
    "query.q a=b",
    "query bare",
    "query.$top 5",
  ]);
});
