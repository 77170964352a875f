import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../../../annotator/ui/static/label/outbox.js";
import { MemoryStorage } from "./storage.js";

const answer = (id) => ({ id, kind: "complete", photo: 1, keywords: ["sky"] });
const OWNER = { project: "project", who: "owner" };
const ids = (outbox) => outbox.all().map(({ id }) => id);

function outboxWith(storage, ...answerIds) {
  const outbox = new Outbox(OWNER, storage);
  for (const id of answerIds) outbox.add(answer(id));
  return outbox;
}

test("an unacknowledged answer outlives a reload, whole", () => {
  const storage = new MemoryStorage();
  const before = outboxWith(storage, "a");
  assert.deepEqual(outboxWith(storage).all(), before.all());
  assert.deepEqual(before.all()[0].keywords, ["sky"]);
});

test("an acknowledged answer is not sent again, even after a reload", () => {
  const storage = new MemoryStorage();
  const outbox = outboxWith(storage, "a");
  outbox.remove(outbox.all());
  assert.equal(outbox.size, 0);
  assert.deepEqual(ids(outboxWith(storage)), []);
});

test("an answer given during an exchange is not removed with those that were sent", () => {
  const storage = new MemoryStorage();
  const outbox = outboxWith(storage, "sent");
  const sent = outbox.all();
  outbox.add(answer("later"));
  outbox.remove(sent);
  assert.deepEqual(ids(outbox), ["later"]);
  assert.deepEqual(ids(outboxWith(storage)), ["later"]);
});

test("answers of one millisecond keep their order, however the storage lists them", (t) => {
  t.mock.method(Date, "now", () => 1000);
  const storage = new MemoryStorage();
  outboxWith(storage, "a", "b", "c");
  const reversed = Object.assign(new MemoryStorage(), Object.fromEntries(Object.entries(storage).reverse()));
  assert.deepEqual(ids(outboxWith(reversed)), ["a", "b", "c"]);
});

test("an answer follows those from before a reload, even if the clock was put back", (t) => {
  let now = 5000;
  t.mock.method(Date, "now", () => now);
  const storage = new MemoryStorage();
  outboxWith(storage, "label");
  now = 1000;
  assert.deepEqual(ids(outboxWith(storage, "undo")), ["label", "undo"]);
});

test("with full storage, an answer is still sent from memory", () => {
  const storage = new MemoryStorage();
  const outbox = outboxWith(storage, "stored");
  storage.fillUp();
  outbox.add(answer("in memory"));
  assert.deepEqual(ids(outbox), ["stored", "in memory"]);
});

for (const damaged of ['{"id": "b", "ki', "", "null", "7", "{}"]) {
  test(`the damaged entry '${damaged}' does not hold back the other answers`, () => {
    const storage = new MemoryStorage();
    outboxWith(storage, "a", "b", "c");
    storage.setItem("annotator-outbox:project:owner:b", damaged);
    assert.deepEqual(ids(outboxWith(storage)), ["a", "c"]);
  });
}

test("two tabs neither overwrite nor remove each other's answers", () => {
  const storage = new MemoryStorage();
  const first = outboxWith(storage);
  const second = outboxWith(storage);
  first.add(answer("a"));
  second.add(answer("b"));
  assert.deepEqual(ids(outboxWith(storage)).sort(), ["a", "b"]);
  first.remove([answer("a")]);
  assert.deepEqual(ids(outboxWith(storage)), ["b"]);
});

for (const author of [
  { ...OWNER, project: "proj" },
  { ...OWNER, who: "own" },
  { ...OWNER, who: "owner:a" },
]) {
  test(`${author.who} in ${author.project} neither sends nor removes another's answers`, () => {
    const storage = new MemoryStorage();
    outboxWith(storage, "a");
    const other = new Outbox(author, storage);
    assert.equal(other.size, 0);
    other.remove([answer("a")]);
    assert.deepEqual(ids(outboxWith(storage)), ["a"]);
  });
}

test("a tab counts and sends what another tab left after it was opened", () => {
  const storage = new MemoryStorage();
  const open = outboxWith(storage);
  outboxWith(storage, "left behind");
  assert.equal(open.size, 1);
  open.add(answer("own"));
  assert.deepEqual(ids(open), ["left behind", "own"]);
});

test("an answer that its own tab has sent no longer waits in another", () => {
  const storage = new MemoryStorage();
  const sender = outboxWith(storage, "a");
  const other = outboxWith(storage);
  assert.equal(other.size, 1);
  sender.remove(sender.all());
  assert.equal(other.size, 0);
});
