import assert from "node:assert/strict";
import { test } from "node:test";
import { Names } from "../../../../annotator/ui/static/shared/names.js";

const names = new Names(["animal", "Straße", "Bath, Somerset"], [["pet", "animal"]]);

test("a name leads to its keyword in any spelling, and an unknown one is only tidied", () => {
  assert.equal(names.resolve(" PET "), "animal");
  assert.equal(names.resolve("strasse"), "Straße");
  assert.equal(names.resolve("Places | old  town|"), "Places|old town");
});

test("a comma gives two readings, unless the whole text is a keyword or its parts are one", () => {
  assert.deepEqual(names.readings("pet, tree"), [["animal", "tree"], ["pet, tree"]]);
  assert.deepEqual(names.readings("bath, somerset"), [["Bath, Somerset"]]);
  assert.deepEqual(names.readings("pet, Animal,"), [["animal"]]);
  assert.deepEqual(names.readings(" , "), []);
});
