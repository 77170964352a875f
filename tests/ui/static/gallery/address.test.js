import assert from "node:assert/strict";
import { test } from "node:test";
import { Address } from "../../../../annotator/ui/static/gallery/address.js";

/** An address on a tab that has just opened the Gallery, and that tab's history. */
function opened() {
  const steps = ["/gallery"];
  const goTo = (place, url) => {
    steps[place] = url;
    globalThis.location = new URL(url, "http://localhost/gallery");
  };
  globalThis.history = {
    pushState: (_state, _title, url) => goTo(steps.length, url),
    replaceState: (_state, _title, url) => goTo(steps.length - 1, url),
  };
  goTo(0, "/gallery");
  return { address: new Address(), steps };
}

test("each new search is one step, without its empty fields", () => {
  const { address, steps } = opened();
  address.write({ text: "fox & owl", folder: "" });
  address.write({ folder: "", text: "fox & owl" });
  assert.deepEqual(address.fields, { text: "fox & owl" });
  address.write({ text: "" });
  assert.deepEqual(steps, ["/gallery", "?text=fox+%26+owl", "/gallery"]);
});

test("typing a date adds no step, and the address keeps it", () => {
  const { address, steps } = opened();
  address.write({ text: "fox" });
  for (const year of ["0002", "0020", "0202", "2024"]) address.write({ text: "fox", since: `${year}-05-01` });
  assert.deepEqual(steps, ["/gallery", "?since=2024-05-01&text=fox"]);
});
