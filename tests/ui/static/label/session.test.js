import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { test } from "node:test";
import { Session } from "../../../../annotator/ui/static/label/session.js";
import { undoInWords } from "../../../../annotator/ui/static/label/trail.js";

globalThis.crypto ??= webcrypto; // Node 18 has no such global

const offer = (photo) => ({
  photo,
  path: `trip/${photo}.jpg`,
  base: 7,
  suggestions: [],
  guessed: ["sea"],
  preticked: [],
  answers: {},
  frames: [],
  classes: { groups: [], keyed: [], is_one_key: false },
});
const photos = (cards) => cards.map((card) => card.photo);
const step = (id, photo, ...keywords) => ({ id, photo, kind: "complete", keywords });
const undoWords = (session) => undoInWords(session.card, session.lastStep);

/** The server's trail at version 20. Each photo stands as its last step left it, unless `changed` says otherwise. */
function history(steps, changed = {}) {
  const latest = [...new Map(steps.map(({ photo, keywords }) => [photo, changed[photo] ?? keywords]))];
  const labels = latest.map(([photo, keywords]) => ({ photo, keywords, base: 20, corrects: null }));
  return { steps, labels, cards: labels.map(({ photo }) => offer(photo)) };
}

function sessionWith(...queue) {
  const sent = [];
  const session = new Session((answer) => sent.push(answer));
  session.takeQueue(queue.map(offer), []);
  return { session, sent };
}

function show(session) {
  session.card.shownAt ??= performance.now();
}

/** See the photo on screen, toggle these keywords and save. */
function label(session, ...keywords) {
  show(session);
  for (const keyword of keywords) session.card.toggle(keyword);
  session.save(session.card.ticked);
}

test("saving sends one label for the photo on screen, and moves on", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  const [{ id, seconds, base, corrects, named_at, burst, ...fields }] = sent;
  assert.deepEqual([base, corrects, named_at, burst], [7, null, null, []]);
  assert.deepEqual(fields, { photo: 1, kind: "complete", keywords: ["sky"], guessed: ["sea"], preticked: [] });
  assert.ok(id && seconds >= 0);
  assert.equal(sent.length, 1);
  assert.equal(session.card.photo, 2);
});

test("a second Enter neither labels nor skips a photo that is not on screen yet", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  assert.equal(session.save([]), false);
  session.skip();
  assert.equal(sent.length, 1);
  assert.equal(session.card.photo, 2);
});

test("a photo that cannot be shown can be skipped but not labelled", () => {
  const { session, sent } = sessionWith(1);
  session.card.hasFailedToLoad = true;
  session.save(["sky"]);
  session.skip();
  assert.deepEqual(
    sent.map(({ kind }) => kind),
    ["skip"],
  );
});

test("going back and saving the same keywords, or skipping, sends nothing", () => {
  const { session, sent } = sessionWith(1, 2, 3);
  label(session, "sky", "sea");
  label(session, "tree");
  session.goBack();
  session.goBack();
  session.save(["sea", "sky"]);
  session.skip();
  assert.equal(sent.length, 2);
  assert.equal(session.card.photo, 3);
});

test("going back keeps the unsaved ticks of the photo that was left", () => {
  const { session } = sessionWith(1, 2);
  label(session, "sky");
  session.card.toggle("tree");
  session.goBack();
  session.skip();
  assert.deepEqual(session.card.ticked, ["tree"]);
});

test("a correction has an id of its own, and is not counted as a first label", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.goBack();
  label(session, "tree");
  const { id, named_at, burst, ...fields } = sent[1];
  assert.notEqual(id, sent[0].id);
  assert.deepEqual(fields, { photo: 1, kind: "complete", keywords: ["sky", "tree"], base: 7, corrects: ["sky"] });
});

test("undo takes back ticks first, then the latest label, whose photo returns as it was left", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.card.toggle("tree");
  session.undo();
  assert.deepEqual(session.card.ticked, []);
  assert.equal(sent.length, 1);
  session.undo();
  assert.equal(sent[1].undoes, sent[0].id);
  assert.deepEqual(photos(session.queue), [1, 2]);
  assert.deepEqual(session.card.ticked, ["sky"]);
});

test("undoing a correction restores the label before it, and each answer is undone only once", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.goBack();
  label(session, "tree");
  session.undo();
  assert.deepEqual(session.card.ticked, ["sky"]);
  session.undo();
  session.undo();
  assert.deepEqual(
    sent.slice(2).map(({ undoes }) => undoes),
    [sent[1].id, sent[0].id],
  );
});

test("a label that was undone is sent again when it is saved unchanged", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.undo();
  label(session);
  assert.deepEqual(sent[2].keywords, ["sky"]);
  assert.notEqual(sent[2].id, sent[0].id);
});

test("after a reload, the latest stored label can be seen and undone", () => {
  const { session, sent } = sessionWith(2);
  session.takeTrail(history([step("stored", 1, "sky")]));
  session.goBack();
  assert.deepEqual(session.card.ticked, ["sky"]);
  session.undo();
  assert.equal(sent[0].undoes, "stored");
  assert.deepEqual(photos(session.queue), [1, 2]);
});

test("a refused label brings its photo back with its ticks, and leaves later labels alone", () => {
  const { session, sent } = sessionWith(1, 2, 3);
  label(session, "sky");
  label(session, "tree");
  session.refused(sent[0].id);
  assert.deepEqual(photos(session.queue), [1, 3]);
  assert.deepEqual(session.card.ticked, ["sky"]);
  assert.deepEqual(photos(session.trail), [2]);
  assert.equal(sent.length, 2);
});

test("the refusal of another tab's answer, or of one that was corrected since, changes nothing", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.goBack();
  label(session, "tree");
  session.refused("another tab's");
  session.refused(sent[0].id);
  assert.deepEqual(photos(session.queue), [2]);
  assert.equal(session.trail[0].answer, sent[1]);
});

test("a queue that arrives late does not offer a photo that was answered meanwhile", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.takeQueue([1, 2, 3].map(offer), sent);
  assert.deepEqual(photos(session.queue), [2, 3]);
});

test("a queue that arrives late keeps the photos that were on screen, with their ticks", () => {
  const { session } = sessionWith(1, 2, 3);
  label(session, "sky");
  show(session);
  session.undo();
  session.takeQueue([4, 1].map(offer), []);
  assert.deepEqual(photos(session.queue), [1, 2, 4]);
  assert.deepEqual(session.card.ticked, ["sky"]);
});

test("undo stops where the trail ends", () => {
  const { session, sent } = sessionWith(...Array(205).keys());
  while (session.card) label(session, "sky");
  while (session.canUndo) session.undo();
  assert.equal(sent.filter(({ kind }) => kind === "undo").length, 200);
  assert.equal(session.card.photo, 5);
});

test("after a reload, Undo names and takes back the correction of an earlier photo", () => {
  const { session, sent } = sessionWith(3);
  session.takeTrail(history([step("a", 1, "sky"), step("b", 2, "sea"), step("c", 1, "tree")]));
  assert.equal(undoWords(session), "Undo correction of 1.jpg");
  session.undo();
  assert.deepEqual([sent[0].undoes, session.card.photo, session.card.ticked], ["c", 1, ["sky"]]);
  assert.equal(undoWords(session), "Undo label of 2.jpg");
  session.card.toggle("sky");
  assert.equal(undoWords(session), "Undo unticking sky");
});

test("Undo waits for the card of the latest answer, and offers no older one meanwhile", () => {
  const { session } = sessionWith(3);
  const whole = history([step("a", 1, "sky"), step("b", 2, "sea")]);
  session.takeTrail({ ...whole, cards: [offer(1)] });
  assert.equal(session.canUndo, false);
  session.takeTrail(whole);
  assert.equal(undoWords(session), "Undo label of 2.jpg");
});

test("the card on screen keeps its base when the queue is renewed", () => {
  const { session, sent } = sessionWith(1, 2);
  const renewed = [1, 2].map((photo) => ({ ...offer(photo), base: 9 }));
  session.takeQueue(renewed, []);
  label(session, "sky");
  label(session, "sea");
  assert.deepEqual([sent[0].base, sent[1].base], [7, 9]);
});

test("a label that was changed elsewhere is shown, and corrected, as it stands", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.takeTrail(history([sent[0]], { 1: ["sea"] }));
  session.goBack();
  label(session, "tree");
  assert.deepEqual([sent[1].keywords, sent[1].base, sent[1].corrects], [["sea", "tree"], 20, null]);
});

test("a correction under way keeps its ticks and its base", () => {
  const { session, sent } = sessionWith(1, 2);
  label(session, "sky");
  session.goBack();
  session.card.toggle("tree");
  session.takeTrail(history([sent[0]], { 1: ["sea"] }));
  label(session);
  assert.deepEqual([sent[1].keywords, sent[1].base, sent[1].corrects], [["sky", "tree"], 7, ["sky"]]);
});

test("labels that were undone elsewhere leave the trail, and the one on screen waits for an answer", () => {
  const { session } = sessionWith(1, 2, 3);
  label(session, "sky");
  label(session, "sea");
  session.goBack();
  session.takeTrail(history([]));
  assert.deepEqual([photos(session.queue), session.trail, session.canUndo], [[2, 3], [], false]);
  assert.deepEqual([session.card.answer, session.card.ticked], [null, []]);
});

test("unsaved ticks come back with their photo and their base", () => {
  const { session: before } = sessionWith(1, 2);
  before.card.toggle("sky");
  const session = new Session(() => {}, before.drafts);
  assert.deepEqual(session.holding, [1]);
  session.takeQueue([{ ...offer(1), base: 9 }], []);
  assert.deepEqual([session.card.ticked, session.card.base], [["sky"], 7]);
});

const swept = { ...offer(1), base: 9, place: 4, preticked: ["tree"], answers: { tree: true, sea: false } };

test("the photo on screen takes in a sweep's answers and its place in the round, and keeps the person's ticks", () => {
  const { session } = sessionWith();
  session.takeQueue([{ ...offer(1), preticked: ["sea"] }], []);
  session.card.toggle("sky");
  session.takeQueue([swept], []);
  assert.deepEqual([session.card.ticked, session.card.base, session.card.offer.place], [["sky", "tree"], 9, 4]);
  session.undo();
  assert.deepEqual(session.card.ticked, ["tree"]);
});

test("a draft comes back on top of the answers given since", () => {
  const { session: before } = sessionWith(1);
  before.card.toggle("sky");
  const session = new Session(() => {}, before.drafts);
  session.takeQueue([swept], []);
  assert.deepEqual([session.card.ticked, session.card.base], [["sky", "tree"], 9]);
});

test("ticks follow their keywords through renames, merges and deletions, also over a reload", () => {
  const classes = { groups: [], keyed: [], is_one_key: false };
  const renamed = [
    ["tool", ["equipment"]],
    ["hammer", ["tool"]],
    ["dog", ["animal"]],
    ["typo", []],
  ];
  const sent = [];
  const session = new Session((answer) => sent.push(answer));
  session.takeNames(7, []);
  session.takeQueue([{ ...offer(1), classes }], []);
  for (const keyword of ["tool", "dog", "animal", "typo"]) session.card.toggle(keyword);
  const reloaded = new Session(() => {}, session.drafts);
  assert.equal(reloaded.namedAt, 7);
  for (const each of [session, reloaded]) {
    each.takeNames(11, renamed);
    each.takeQueue([offer(1)], []);
    assert.deepEqual(each.card.ticked, ["equipment", "animal"]);
  }
  show(session);
  session.save(session.card.ticked);
  assert.equal(sent[0].named_at, 11);
});

test("a second Enter does not take the pre-ticked keywords, but a quick choice or a look does", (t) => {
  let now = 1000;
  t.mock.method(performance, "now", () => now);
  const { session } = sessionWith();
  session.takeQueue(
    [1, 2, 3, 4].map((photo) => ({ ...offer(photo), preticked: ["sea"] })),
    [],
  );
  label(session, "sky");
  show(session);
  now += 90;
  assert.deepEqual([session.isEcho(["sea"]), session.isEcho([])], [true, false]);
  session.card.tick("sea");
  assert.equal(session.isEcho(["sea"]), false);
  session.save([]);
  show(session);
  assert.equal(session.isEcho([]), true);
  now += 400;
  assert.equal(session.isEcho(["sea"]), false);
});

for (const move of ["skip", "goBack"]) {
  test(`a correction is saved by ${move} too`, () => {
    const { session, sent } = sessionWith(1, 2, 3);
    label(session, "sea");
    label(session, "sky");
    session.goBack();
    session.card.toggle("tree");
    session[move]();
    assert.deepEqual([sent[2].photo, sent[2].keywords], [2, ["sky", "tree"]]);
    assert.equal(session.card.photo, move === "skip" ? 3 : 1);
  });
}
