import { expect, test } from "vitest";
import { type Provider, providerForm, providerPatch, providerRequest } from "./providerForm";

const small = { model: "small", input: "1", cached: "", cache_write: "", output: "2" };

test("a change of prices leaves the connection out, and keeps a cached price of 0", () => {
  const prices: Provider["prices"] = { large: { input: 3, cached: 0, cache_write: 4, output: 9 } };
  const demo = { name: "demo", kind: "demo", base_url: "", prices } as Provider;
  const form = providerForm(demo);
  expect(providerPatch(demo, form)).toEqual({});
  expect(providerPatch(demo, { ...form, prices: [...form.prices, small] })).toEqual({
    prices: { ...prices, small: { input: 1, output: 2 } },
  });
});

test("a model's row sets only what is filled in", () => {
  const models: Provider["models"] = { blind: { images: false }, short: { context_window: 8000 } };
  const local = { name: "local", kind: "openai-chat", base_url: "", models } as Provider;
  const form = providerForm(local);
  expect(providerPatch(local, form)).toEqual({});
  expect(providerRequest(form).models).toEqual(models);
  expect(providerPatch(local, { ...form, models: [] })).toEqual({ models: {} });
});

test.each([
  [[small, small], "prices[1].model"],
  [[{ ...small, model: "" }], "prices[0].model"],
  [[{ ...small, input: "" }], "prices.small.input"],
  [[{ ...small, cached: "0,5" }], "prices.small.cached"],
])("%j is a fault of %s", (prices, field) => {
  expect(() => providerRequest({ ...providerForm(), prices })).toThrow(expect.objectContaining({ field }));
});
