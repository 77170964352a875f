import assert from "node:assert/strict";
import { test } from "node:test";
import { Captions } from "../../../../annotator/ui/static/gallery/captions.js";
import { tallied } from "../../../../annotator/ui/static/gallery/stacks.js";

test("the guesses of photos that were never scrolled to are fetched, all of them", async (t) => {
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    return new Response(JSON.stringify(JSON.parse(body).photos.map((photo) => ({ photo, guesses: ["sky"] }))));
  });
  const photos = [...Array(4500).keys()];
  const captions = await new Captions((photo) => [photo], {}).withGuesses(photos);
  assert.deepEqual(
    captions.map(({ photo }) => photo),
    photos,
  );
});

test("a stack says how many of its shots have a keyword that some lack", () => {
  assert.deepEqual(tallied([["fox", "night"], ["night"], ["night"]]), ["night", "fox (1 of 3)"]);
});
