import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../../../annotator/ui/static/gallery/draft.js";

const classes = { groups: [], keyed: [], is_one_key: false };
const draftOf = (keywords, is_labelled) =>
  new Draft({ keywords, is_labelled, once_named: [], suggestions: [], classes });

test("moving on saves changed ticks, and only those", () => {
  const draft = draftOf(["sky"], true);
  assert.equal(draft.unsaved, null);
  draft.add("sea");
  assert.deepEqual(draft.unsaved, { kind: "complete", keywords: ["sky", "sea"] });
  draft.toggle("sea");
  assert.equal(draft.unsaved, null);
});

test("unticking an unlabelled photo's only keyword says no to that one alone", () => {
  const draft = draftOf(["sky"], false);
  draft.toggle("sky");
  assert.deepEqual(draft.unsaved, { kind: "no", keywords: ["sky"] });
});

test("a project of classes lists all of them, and speaks of classes", () => {
  const members = [..."abcdefghijklmno"];
  const suggestions = members.slice(0, 13).map((keyword) => ({ keyword, probability: 0.01 }));
  const one = { groups: [members], keyed: members.slice(0, 9), is_one_key: true };
  const draft = new Draft({ keywords: [], is_labelled: false, once_named: [], suggestions, classes: one });
  assert.deepEqual([draft.choices.map(({ keyword }) => keyword), draft.saveText], [members, "No class applies"]);
});
