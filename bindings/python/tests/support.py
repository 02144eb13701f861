from pathlib import Path

import numpy as np

SAMPLES = Path(__file__).resolve().parents[3] / "samples"
ROOMS = SAMPLES / "rooms.png"
PIPES = SAMPLES / "tilesets/pipes/pipes.toml"
PONDS = np.zeros((6, 6), np.int16)
PONDS[1:3, 1:3] = 7
CHESS = [[1, 2], [2, 1]]
