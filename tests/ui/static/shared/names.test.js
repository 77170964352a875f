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

test("a last level leads to its keyword only if no other has it, and yields to an alias", () => {
  const places = new Names(
    ["Places|Spain", "Places|Jordan", "People|Jordan", "Places|Bath"],
    [["bath", "Places|Spain"]],
  );
  assert.deepEqual(
    ["spain", "jordan", "bath"].map((typed) => places.find(typed)),
    ["Places|Spain", undefined, "Places|Spain"],
  );
});
