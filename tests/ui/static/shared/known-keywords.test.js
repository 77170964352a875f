import assert from "node:assert/strict";
import { test } from "node:test";
import { KnownKeywords } from "../../../../annotator/ui/static/shared/known-keywords.js";

const NOTHING = { added: [], removed: [], meanings: [], aliases: [], scored: null };

function skyAndSea() {
  const known = new KnownKeywords();
  const all = {
    added: ["sky", "sea"],
    meanings: [["sea", "salt water"]],
    aliases: [["ocean", "sea"]],
    scored: ["sky"],
  };
  known.update({ ...NOTHING, base: "", version: "1", ...all });
  return known;
}

test("changes are applied to what the page has", () => {
  const known = skyAndSea();
  assert.equal(known.names.find("Ocean"), "sea");
  const changes = { added: ["tree"], removed: ["sea"], meanings: [["sea", ""]], aliases: [["ocean", ""]] };
  known.update({ ...NOTHING, base: "1", version: "2", ...changes });
  assert.deepEqual([...known.meanings.keys()], ["sky", "tree"]);
  assert.deepEqual([known.version, known.names.find("ocean"), [...known.scored]], ["2", undefined, ["sky"]]);
});

test("changes to another version are dropped, and a whole list replaces everything", () => {
  const known = skyAndSea();
  known.update({ ...NOTHING, base: "7", version: "8", removed: ["sky"] });
  assert.deepEqual([known.version, known.meanings.size], ["1", 2]);
  known.update({ ...NOTHING, base: "", version: "9", added: ["tree"] });
  assert.deepEqual(
    [[...known.meanings.keys()], known.names.find("ocean"), known.scored.size],
    [["tree"], undefined, 0],
  );
});
