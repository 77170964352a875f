import assert from "node:assert/strict";
import { test } from "node:test";
import { Listing } from "../../../../annotator/ui/static/gallery/listing.js";

const range = (first, end) => Array.from({ length: end - first }, (_, index) => first + index);

test("a range takes the state of the photo that was clicked before it", () => {
  const listing = new Listing(range(10, 20));
  listing.toggle(6);
  listing.selectRangeTo(1);
  assert.deepEqual(listing.selectedShots, range(11, 17));
  listing.toggle(3);
  listing.selectRangeTo(5);
  assert.deepEqual(listing.selectedShots, [11, 12, 16]);
});

test("selecting all ends at the divider, and covers the shots of a closed stack", () => {
  const listing = new Listing(range(0, 6), { stacks: [[1, 3]], divider: { before: 4, text: "" } });
  listing.selectResults();
  assert.deepEqual(listing.selectedShots, [0, 1, 3, 2]);
});

test("a stack that closes stays selected only if all its shots were", () => {
  const listing = new Listing(range(0, 4), { stacks: [[1, 2]] });
  listing.toggle(1);
  listing.toggleStack(1);
  assert.deepEqual([...listing.selected], [1, 2]);
  listing.toggle(2);
  listing.toggleStack(2);
  assert.deepEqual([listing.photos, listing.selectedShots], [[0, 1, 3], []]);
});

test("a day is added whole to what is selected, and taken out again", () => {
  const days = [range(0, 3), range(3, 5000)].map((photos) => ({ date: null, photos }));
  const listing = new Listing(range(0, 5000), { days, stacks: [[4000, 4001]] });
  listing.select([0, 7]);
  listing.toggleDay(listing.dayOf(7));
  assert.deepEqual(listing.selectedShots, [0, ...days[1].photos]);
  assert.deepEqual([listing.isSelected(days[0]), listing.isSelected(days[1])], [false, true]);
  listing.toggleDay(days[1]);
  assert.deepEqual(listing.selectedShots, [0]);
});

test("the arrows follow the rows as headings break them", () => {
  // 0 1 2
  // 3
  // 4 5 6
  // 7 8
  const days = [range(0, 4), range(4, 9)].map((photos) => ({ date: null, photos }));
  const listing = new Listing(range(0, 9), { days });
  const from = (key) => range(0, 9).map((index) => listing.beside(index, key, 3));
  assert.deepEqual(from("ArrowDown"), [3, 3, 3, 4, 7, 8, 8, null, null]);
  assert.deepEqual(from("ArrowUp"), [null, null, null, 0, 3, 3, 3, 4, 5]);
  assert.deepEqual(from("ArrowRight"), [...range(1, 9), null]);
  assert.equal(listing.beside(0, "x", 3), null);
});
