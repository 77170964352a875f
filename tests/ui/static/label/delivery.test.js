import assert from "node:assert/strict";
import { test } from "node:test";
import { deliver } from "../../../../annotator/ui/static/label/delivery.js";

/** A server that turns down a request without a tab, or with an answer without a photo. Returns the ids it stored. */
function serve(t) {
  const stored = new Set();
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    const { tab, answers } = JSON.parse(body);
    if (!tab || answers.some(({ photo }) => !photo)) return new Response("A field is missing", { status: 400 });
    for (const { id } of answers) stored.add(id);
    return new Response(JSON.stringify({ refused: {}, clashes: [] }));
  });
  return stored;
}

const answers = [{ id: "a", photo: 1 }, { id: "b" }, { id: "c", photo: 2 }];

test("a malformed answer is refused, and the others are stored in order", async (t) => {
  const stored = serve(t);
  const { refused } = await deliver({ tab: "tab", answers });
  assert.deepEqual(Object.keys(refused), ["b"]);
  assert.deepEqual([...stored], ["a", "c"]);
});

test("no answer is given up for a fault elsewhere in the request", async (t) => {
  serve(t);
  await assert.rejects(deliver({ answers }), /A field is missing/);
});
