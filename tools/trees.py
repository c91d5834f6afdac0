"""Builds the de novo trees of the default sources. Run it when the embedded data has changed."""

import os
import tempfile
from pathlib import Path

import numpy as np

import pathdistill
from pathdistill.reference.atlas import TREES_FILE


def main() -> None:
    np.savez(TREES_FILE)
    with tempfile.TemporaryDirectory() as home:
        os.environ["PATHDISTILL_HOME"] = home
        for species, gene in {"human": "TP53", "mouse": "Trp53"}.items():
            pathdistill.run([gene], species=species)
        cached = sorted(Path(home).rglob("*-tree-*.npy"))
        trees = {path.stem.rpartition("-")[2]: np.load(path) for path in cached}
    np.savez_compressed(TREES_FILE, **trees)
    print(f"Wrote {len(trees)} trees to {TREES_FILE}")


if __name__ == "__main__":
    main()
