import assert from "node:assert/strict";
import { test } from "node:test";
import { Editing } from "../../../../annotator/ui/static/gallery/editing.js";

const classes = { groups: [], keyed: [], is_one_key: false };
const detailOf = (photo) => ({ photo, keywords: [], is_labelled: false, once_named: [], suggestions: [], classes });
const SKY = { kind: "complete", keywords: ["sky"] };

/** An editor on the first of photos 1 to 3, and all that it has done outside itself. */
async function begun({ load = async (photo) => detailOf(photo), save = async () => ({ waiting: 0 }) } = {}) {
  const log = [];
  const editing = new Editing({
    load,
    save: ({ photo }, { keywords }) => {
      log.push(`save ${photo} ${keywords}`);
      return save();
    },
    onShown: ({ detail }) => log.push(`show ${detail.photo}`),
    onFailure: ({ message }) => log.push(message),
    onEnd: () => log.push("end"),
  });
  await editing.begin([1, 2, 3], 0);
  log.length = 0;
  return { editing, log };
}

test("an answer is saved once however often it is given, and the last one ends the editing", async () => {
  const { editing, log } = await begun();
  await Promise.all([editing.answer(SKY), editing.answer(SKY)]);
  await editing.move(1);
  await editing.move(1);
  await editing.answer(SKY);
  assert.deepEqual(log, ["save 1 sky", "show 2", "show 3", "save 3 sky", "end"]);
});

test("moving saves changed ticks first, even back from the first photo", async () => {
  const { editing, log } = await begun();
  editing.draft.add("sea");
  await editing.move(-1);
  assert.deepEqual(log, ["save 1 sea", "show 1"]);
});

test("a photo whose answer has to wait is shown again", async () => {
  const { editing, log } = await begun({ save: async () => ({ waiting: 1 }) });
  await editing.answer(SKY);
  assert.deepEqual(log, ["save 1 sky", "show 1"]);
});

test("a save that fails keeps the photo and its ticks", async () => {
  const { editing, log } = await begun({ save: () => Promise.reject(new Error("down")) });
  editing.draft.add("sea");
  await editing.move(1);
  assert.deepEqual([log, editing.photo, editing.draft.ticked], [["save 1 sea", "down"], 1, ["sea"]]);
});

test("a slow photo does not take the place of the one after it", async () => {
  const slow = {};
  slow.promise = new Promise((resolve) => Object.assign(slow, { resolve }));
  const { editing, log } = await begun({ load: async (photo) => (photo === 2 ? slow.promise : detailOf(photo)) });
  const toSecond = editing.move(1);
  await editing.move(1);
  slow.resolve(detailOf(2));
  await toSecond;
  assert.deepEqual([log, editing.draft.detail.photo], [["show 3"], 3]);
});
