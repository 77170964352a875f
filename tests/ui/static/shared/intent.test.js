import assert from "node:assert/strict";
import { test } from "node:test";
import { isMeant } from "../../../../annotator/ui/static/shared/intent.js";

for (const [name, detail, timeStamp, expected] of [
  ["a click after a look", 1, 600, true],
  ["a button pressed by key at once", 0, 1, true],
  ["the second half of a slow double click", 2, 600, false],
  ["a second tap that the browser did not count", 1, 150, false],
]) {
  test(`${name} is ${expected ? "" : "not "}meant for a photo that has just appeared`, () => {
    assert.equal(isMeant({ detail, timeStamp }, 0), expected);
  });
}
