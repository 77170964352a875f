"""Write the SigLIP vectors of the built-in keywords. Run it again after a change to the list or to the encoder."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from annotator.features.common_keywords import VECTORS, common_keywords
from annotator.features.siglip import Siglip


def main() -> None:
    encoder = Siglip()
    encoder.encode_text("")  # loads the network once, before the threads ask for it
    texts = [keyword.text for keyword in common_keywords()]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        vectors = np.array(list(threads.map(encoder.encode_text, texts)))
    # Rows are scaled back to unit length when read, so their scales need not be stored.
    scaled = 127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)
    np.savez_compressed(VECTORS, texts=texts, vectors=scaled.round().astype(np.int8), version=encoder.version)


if __name__ == "__main__":
    main()
