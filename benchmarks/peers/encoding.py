"""Pillow with transformers on torch, batched, with a decoding thread a core. Prints wall and processor seconds."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import AutoModel


def pixels(path: Path) -> np.ndarray:
    photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB").resize((168, 168), Image.Resampling.BICUBIC)
    return ((np.asarray(photo) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).transpose(2, 0, 1)


model = AutoModel.from_pretrained("facebook/dinov2-small").eval()
paths = sorted(Path(sys.argv[1]).glob("*.jpg"))
started = time.perf_counter()
processor_started = time.process_time()
with torch.inference_mode(), ThreadPoolExecutor(os.cpu_count()) as threads:
    for start in range(0, len(paths), 16):
        model(torch.tensor(np.stack([*threads.map(pixels, paths[start : start + 16])]), dtype=torch.float32))
print(time.perf_counter() - started, time.process_time() - processor_started)
