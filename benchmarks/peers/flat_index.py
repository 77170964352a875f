"""FAISS's exact search. Reads vectors from an .npy file, and prints the median seconds of a query."""

import statistics
import sys
import timeit

import faiss
import numpy as np

file, count, repeats = sys.argv[1:]
vectors = np.load(file)
index = faiss.IndexFlatIP(vectors.shape[1])
index.add(vectors)
queries = iter(vectors)
print(
    statistics.median(
        timeit.repeat(lambda: index.search(next(queries)[None], int(count)), number=1, repeat=int(repeats))
    )
)
