"""Write the built-in keywords' vectors for these encoders, or for all that read text.

Run it again after a change to the list or to an encoder.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from annotator.features.common_keywords import common_keywords, vectors_file
from annotator.features.kinds import ENCODERS
from annotator.features.siglip import Siglip


def write_vectors(encoder: Siglip) -> None:
    texts = [keyword.text for keyword in common_keywords()]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        vectors = np.array(list(threads.map(encoder.encode_text, texts)))
    # Rows are scaled back to unit length when read, so their scales need not be stored.
    scaled = 127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)
    np.savez_compressed(vectors_file(encoder.version), texts=texts, vectors=scaled.round().astype(np.int8))


if __name__ == "__main__":
    for kind in sys.argv[1:] or ENCODERS:
        if isinstance(chosen := ENCODERS[kind], Siglip):
            write_vectors(chosen)
