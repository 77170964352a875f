"""Where the benchmarks keep their photos and peers between runs."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
WORK = ROOT / ".bench"
PEERS = ROOT / "benchmarks" / "peers"
PEER_PYTHON = WORK / "peers" / "bin" / "python"
LABEL_STUDIO = WORK / "label-studio" / "bin" / "label-studio"
