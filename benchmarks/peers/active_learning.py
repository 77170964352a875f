"""scikit-activeml's picks. Reads vectors and the first labelled rows from an .npz file, and prints JSON."""

import json
import sys
import time

import numpy as np
from skactiveml import pool

file, strategy, rounds, seed = sys.argv[1:]
with np.load(file) as given:
    vectors = given["vectors"]
    picks = given["initial"].tolist()
seconds = []
for _ in range(int(rounds)):
    labels = np.full(len(vectors), np.nan)
    labels[picks] = 0  # both strategies ask only whether a photo has a label
    started = time.perf_counter()
    picks += getattr(pool, strategy)(random_state=int(seed)).query(vectors, labels, batch_size=20).tolist()
    seconds.append(time.perf_counter() - started)
print(json.dumps({"picks": picks, "seconds": seconds}))
