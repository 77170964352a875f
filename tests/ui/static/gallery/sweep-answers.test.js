import assert from "node:assert/strict";
import { test } from "node:test";
import { SweepAnswers } from "../../../../annotator/ui/static/gallery/sweep-answers.js";

const PHOTOS = [7, 3, 5];
const ALL = new Set(PHOTOS);
const BIRDS = { question: { keywords: ["bird"], group: null }, keyword: "bird", answers: ["bird", "bird", null] };
const FOXES = { question: { keywords: ["elk", "fox"], group: "kind" }, keyword: "fox", answers: ["fox", "fox", "fox"] };

function shown(grid, visible = PHOTOS) {
  const answers = new SweepAnswers({ photos: PHOTOS, version: 4, ...grid });
  answers.noteShown(visible, 1000);
  return answers;
}

const saved = (answers, seen = ALL) => Object.fromEntries(answers.confirmed(seen, 3500).answers);

test("an untouched grid is saved with the server's answers, its version and the time that it took", () => {
  const answers = PHOTOS.map((photo, index) => [photo, BIRDS.answers[index]]);
  assert.deepEqual(shown(BIRDS).confirmed(ALL, 3500), { keywords: ["bird"], answers, base: 4, seconds: 2.5 });
});

test("a tick is a yes, and no tick a no", () => {
  const answers = shown(BIRDS);
  answers.tick(new Set([5]));
  assert.deepEqual(saved(answers), { 7: null, 3: null, 5: "bird" });
  assert.equal(answers.outcome(ALL), "1 yes, 2 no");
});

test("a photo is moved to another class, to none, and back", () => {
  const answers = shown(FOXES);
  answers.give([7, 3], "elk");
  answers.give([5], null);
  answers.give([3], "fox");
  assert.deepEqual(saved(answers), { 7: "elk", 3: "fox", 5: null });
  assert.equal(answers.outcome(ALL), "1 stay, 2 moved");
});

for (const [name, grid] of Object.entries({ keyword: BIRDS, group: FOXES })) {
  test(`nothing is saved for a ${name} before the pictures are shown`, () => {
    const answers = new SweepAnswers({ photos: PHOTOS, ...grid });
    assert.equal(answers.confirmed(ALL, 0), null);
    assert.equal(answers.outcome(ALL), "");
  });

  test(`a ${name} gets no answer for a picture that failed or was not scrolled to`, () => {
    assert.deepEqual(saved(shown(grid, [7, 3]), new Set([3, 5])), { 3: grid.keyword });
  });

  test(`a photo that was answered in the large view is not answered again for a ${name}`, () => {
    const answers = shown(grid);
    answers.leaveOut(7);
    answers.give([7], null);
    answers.tick(ALL);
    assert.deepEqual(saved(answers), { 3: grid.keyword, 5: grid.keyword });
  });
}

test("the first nine members have number keys, and none of them has 0", () => {
  const answers = shown({ ...FOXES, question: { keywords: [..."abcdefghij"], group: "letter" } });
  assert.deepEqual(
    answers.choices.map((choice) => answers.keyOf(choice)),
    [..."123456789", "", "0"],
  );
});

test("on a page of several classes, a photo has moved only if it has left its own", () => {
  const question = { keywords: ["elk", "fox"], group: "species" };
  const answers = new SweepAnswers({ question, keyword: "elk", photos: [1, 2, 3], answers: ["elk", "fox", "fox"] });
  answers.noteShown([1, 2, 3], 0);
  answers.give([3], "elk");
  assert.deepEqual([answers.isMixed, answers.outcome(new Set([1, 2, 3]))], [true, "2 stay, 1 moved"]);
});
