"""Tokenise with a large byte-pair vocabulary that stays on disk. Loading SigLIP 2's takes 300 MB and over a second."""

import contextlib
import json
import sqlite3
import threading
from pathlib import Path
from typing import Any

from annotator.features.download import HubFile
from annotator.features.network import drafts_beside, encoder_file

_SCHEMA = """
CREATE TABLE base (tokenizer TEXT, longest_piece INTEGER);
CREATE TABLE pieces (piece TEXT PRIMARY KEY, token INTEGER) WITHOUT ROWID;
CREATE TABLE merges (piece TEXT, rank INTEGER, first TEXT, second TEXT, PRIMARY KEY (piece, rank)) WITHOUT ROWID;
"""
_AMONG = "piece IN (SELECT value FROM json_each(?))"


class WordPieces:
    """A publisher's tokenizer.json, copied into an SQLite file on first use.

    Merging can only make pieces that are part of the text, so a tokenizer of those alone gives the same tokens.
    """

    def __init__(self, name: str, source: HubFile) -> None:
        self._name = name
        self._source = source
        self._lock = threading.Lock()

    def tokenizer_for(self, text: str) -> Any:
        from tokenizers import Tokenizer

        path = encoder_file(f"{self._name}.sqlite")
        with self._lock:
            try:
                definition = _definition_for(text, path)
            except (sqlite3.Error, ValueError):  # missing or damaged
                with drafts_beside(path) as drafts:
                    _write(json.loads(self._source.download().read_bytes()), drafts / path.name)
                    (drafts / path.name).replace(path)
                definition = _definition_for(text, path)
        return Tokenizer.from_str(json.dumps(definition)).compile()


def _definition_for(text: str, path: Path) -> dict[str, Any]:
    with contextlib.closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
        [(base, longest)] = connection.execute("SELECT * FROM base")
        definition: dict[str, Any] = json.loads(base)
        spelled = text.replace(" ", definition["normalizer"]["content"])
        parts = {spelled[start : start + size] for start in range(len(spelled)) for size in range(1, longest + 1)}
        wanted = [json.dumps(list(parts))]
        pieces = connection.execute(f"SELECT piece, token FROM pieces WHERE {_AMONG}", wanted)
        merges = connection.execute(f"SELECT first, second FROM merges WHERE {_AMONG} ORDER BY rank", wanted)
        definition["model"]["vocab"].update(pieces)
        definition["model"]["merges"] = merges.fetchall()
    return definition


def _write(definition: dict[str, Any], path: Path) -> None:
    model = definition["model"]
    tokens: dict[str, int] = model.pop("vocab")
    merges = ((first + second, rank, first, second) for rank, (first, second) in enumerate(model.pop("merges")))
    # What any text may need: the special tokens, and the bytes that spell a character without a piece.
    always = [added["content"] for added in definition["added_tokens"]]
    for byte in range(256):
        always += [f"<0x{byte:02X}>", chr(byte)]
    model["vocab"] = {piece: tokens[piece] for piece in always if piece in tokens}
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(_SCHEMA)
        connection.execute("INSERT INTO base VALUES (?, ?)", [json.dumps(definition), max(map(len, tokens))])
        connection.executemany("INSERT INTO pieces VALUES (?, ?)", tokens.items())
        connection.executemany("INSERT INTO merges VALUES (?, ?, ?, ?)", merges)
