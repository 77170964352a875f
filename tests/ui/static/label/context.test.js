import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { test } from "node:test";
import { gainFor } from "../../../../annotator/ui/static/label/brightness.js";
import { Context } from "../../../../annotator/ui/static/label/context.js";
import { Session } from "../../../../annotator/ui/static/label/session.js";
import { dateInWords, gapInWords } from "../../../../annotator/ui/static/label/times.js";

globalThis.crypto ??= webcrypto; // Node 18 has no such global

const BURST = [1, 2, 3];

function offer(photo, members = ["elk", "fox"]) {
  const isCoverable = (shot) => shot !== photo && BURST.includes(shot) && BURST.includes(photo);
  return {
    photo,
    base: 7,
    suggestions: members.map((keyword) => ({ keyword })),
    classes: { groups: [members], keyed: members, is_one_key: true },
    preticked: ["elk"],
    answers: {},
    frames: [1, 2, 3, 4].map((shot) => ({ photo: shot, can_cover: isCoverable(shot) })),
  };
}

function start() {
  const sent = [];
  const session = new Session((answer) => sent.push(answer));
  const offers = [offer(1), offer(2), offer(4)];
  session.takeQueue(offers, []);
  session.card.shownAt = 0;
  return { session, context: new Context(session), sent, offers };
}

test("a covered shot leaves the queue, and a reply from before the answer does not bring it back", () => {
  const { session, context, sent, offers } = start();
  assert.deepEqual(context.covered, []);
  context.toggleCovering();
  context.toggleShot(3);
  session.save(["elk"], context.covered);
  assert.deepEqual(sent[0].burst, [2]);
  session.takeQueue(offers, sent);
  assert.deepEqual(session.holding, [4]);
  assert.deepEqual([context.isCovering, context.covered], [true, []]);
  session.goBack();
  assert.deepEqual([context.covered, context.coverable], [[2], []]);
});

test("nothing is covered while the shots are hidden", () => {
  const { context } = start();
  context.toggleShot(2);
  context.reset();
  assert.deepEqual([context.isOpen, context.covered], [true, [2]]);
  context.toggleFrames();
  assert.deepEqual([context.isOpen, context.covered], [false, []]);
});

test("an answer is for the card whichever shot is viewed, and the next card comes as it is", () => {
  const { session, context, sent } = start();
  context.step(-1);
  assert.equal(context.viewed, 1);
  context.step(1);
  context.step(1);
  context.toggleBrightness();
  assert.deepEqual([context.viewed, context.isBright], [3, true]);
  session.save(["fox"]);
  assert.deepEqual([sent[0].photo, context.viewed, context.isBright], [1, 2, false]);
});

test("a typed class replaces the ticked one, and is listed on the photo that is already on screen", () => {
  const { session } = start();
  session.card.tick("owl");
  assert.deepEqual(session.card.ticked, ["owl"]);
  session.save(["owl"]);
  session.takeQueue([offer(2, ["elk", "fox", "owl"])], []);
  assert.equal(session.card.suggestions.at(-1).keyword, "owl");
  assert.ok(session.card.offer.classes.groups[0].includes("owl"));
});

test("a dark picture is brightened, a black one within bounds, and a well-lit one not", () => {
  const [black, dark, lit] = [0, 25, 140].map((grey) => gainFor(Uint8ClampedArray.of(grey, grey, grey, 255)));
  assert.ok(Number.isFinite(black) && black >= dark && dark > 3);
  assert.equal(lit, 1);
});

test("times are the camera's own, and shots without one are counted", () => {
  assert.match(dateInWords(86_399), /^1 Jan 1970.*23:59$/);
  const gaps = [gapInWords(1, 0, 2), gapInWords(-1, 600, 0), gapInWords(2, null, 5)];
  assert.deepEqual(gaps, ["2 s later", "10 min before", "2 files after"]);
});
