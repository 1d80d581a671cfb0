"""An agent for any game, which needs no rules: it takes a win, or else keeps the most pieces."""

import json
import sys
from typing import TypedDict

import numpy as np

Choice = TypedDict("Choice", {"move": str, "planes": list[list[int]], "turn": int, "result": str | None})


def worth(choice: Choice, me: int) -> float:
    if choice["result"] is not None:
        return {"win": 1000, "draw": 0, "loss": -1000}[choice["result"]]
    counts = np.array([sum(plane) for plane in choice["planes"]])
    kinds = len(counts) // 2  # the planes of the side to move there come first
    lead = float(counts[:kinds].sum() - counts[kinds:2 * kinds].sum())
    return lead if choice["turn"] == me else -lead


for line in sys.stdin:
    request = json.loads(line)
    best = max(request["moves"], key=lambda choice: worth(choice, request["turn"]))
    print(json.dumps({"move": best["move"]}), flush=True)
