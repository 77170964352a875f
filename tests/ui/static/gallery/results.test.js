import assert from "node:assert/strict";
import { test } from "node:test";
import { shortDay, takenInWords } from "../../../../annotator/ui/static/gallery/dates.js";
import { Results } from "../../../../annotator/ui/static/gallery/results.js";

const PLAIN = { photos: [7, 8, 9], matching: 3, days: [], scores: null, terms: null };
const resultsOf = (found) => new Results({ ...PLAIN, ...found });

test("a ranking's results end at a divider, and only the model's chances get a badge", () => {
  const results = resultsOf({ matching: 2, scores: [1, 0.8, 0.1], terms: [["fox"]] });
  assert.equal(results.summary("keyword"), "2 likely photos, then the next best");
  assert.deepEqual([results.matches, results.divider.before, results.badges], [[7, 8], 9, ["", "80%", "10%"]]);
});

test("free text says that it is no keyword, and claims no more than stands out", () => {
  const results = resultsOf({ matching: 0, scores: [0.3, 0.2, 0.1], description: "asdfgh" });
  assert.equal(results.summary("class"), "No class is called “asdfgh”. As a description: no photo stands out");
  assert.deepEqual([results.matches, results.badges, results.onlyKeyword], [[], [], null]);
});

test("without a text encoder, a slip is only named, and other text is told where the encoder is", () => {
  const nothing = { photos: [], matching: 0, description: "anmal" };
  assert.equal(resultsOf({ ...nothing, meant: "animal" }).summary("class"), "No class is called “anmal”.");
  assert.match(resultsOf(nothing).summary("class"), /Project page/);
});

test("a sweep is offered for one keyword with those below it, and not for two", () => {
  assert.equal(resultsOf({ terms: [["bird|owl", "bird"]] }).onlyKeyword, "bird");
  assert.equal(resultsOf({ terms: [["bird"], ["sky"]] }).onlyKeyword, null);
});

test("each day gets its photos, and a date reads the same in every time zone", () => {
  const days = [
    { date: "2024-05-03", count: 2 },
    { date: null, count: 1 },
  ];
  assert.deepEqual(
    resultsOf({ days }).days.map(({ photos }) => photos),
    [[7, 8], [9]],
  );
  assert.equal(takenInWords("2024-05-03 00:05"), "Friday 3 May 2024, 00:05");
  assert.equal(shortDay("2024-05-03"), "3 May 2024");
});
