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

test("in a project of classes, a new one replaces the ticked one, and the editor speaks of classes", () => {
  const one = { groups: [["elk", "fox"]], keyed: ["elk", "fox"], is_one_key: true };
  const draft = new Draft({ keywords: ["elk"], is_labelled: true, once_named: [], suggestions: [], classes: one });
  draft.add("lynx");
  assert.deepEqual(draft.ticked, ["lynx"]);
  draft.toggle("lynx");
  assert.equal(draft.saveText, "No class applies");
});
