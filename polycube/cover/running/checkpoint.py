"""Saving a search so that it can go on later."""

import hashlib
import json
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from polycube.cover.jobs import Job, Tally
from polycube.cover.planning.plan import Recipe
from polycube.cover.running.schedule import Pending
from polycube.errors import PuzzleError
from polycube.files import write_text

FORMAT = 1
_KIND = "polycube checkpoint"


@dataclass(frozen=True)
class Checkpoint:
    question: dict[str, str]  # what must be the same for the search to go on
    recipe: Recipe
    plan_digest: str
    pending: Pending
    tally: Tally
    notes: dict[str, Any]  # the caller's own state


def save(path: Path, checkpoint: Checkpoint) -> None:
    tally = checkpoint.tally
    body = {
        "question": checkpoint.question,
        "recipe": checkpoint.recipe._asdict(),
        "plan": checkpoint.plan_digest,
        "pending": [
            [part, [[job.forced.tolist(), job.excluded.tolist(), job.item] for job in jobs]]
            for part, jobs in checkpoint.pending
        ],
        "tally": {"total": str(tally.total), "distinct": str(tally.distinct), "nodes": tally.nodes},
        "notes": checkpoint.notes,
    }
    write_text(path, json.dumps({"kind": _KIND, "format": FORMAT, "sha256": _checksum(body), "search": body}) + "\n")


def load(path: Path, question: dict[str, str]) -> Checkpoint:
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise refusal(path, f"cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise refusal(path, "is damaged, or is not a checkpoint") from error
    if not isinstance(data, dict) or data.get("kind") != _KIND:
        raise refusal(path, "is not a checkpoint")
    if data.get("format") != FORMAT:
        raise PuzzleError(f"{path} has format {data.get('format')}, and this version reads {FORMAT}. Upgrade polycube.")
    body = data.get("search", {})
    if data.get("sha256") != _checksum(body):
        raise refusal(path, "is damaged")
    for topic, answer in question.items():
        if body["question"][topic] != answer:
            raise refusal(path, f"was saved for another {topic}")
    recipe = Recipe(**body["recipe"])
    recipe = recipe._replace(dropped=tuple(recipe.dropped), pivots=tuple(recipe.pivots))
    pending = [
        (part, [Job(np.array(forced, np.int32), np.array(excluded, np.int32), item) for forced, excluded, item in jobs])
        for part, jobs in body["pending"]
    ]
    tally = Tally(int(body["tally"]["total"]), Fraction(body["tally"]["distinct"]), body["tally"]["nodes"])
    return Checkpoint(body["question"], recipe, body["plan"], pending, tally, body["notes"])


def refusal(path: Path, why: str) -> PuzzleError:
    return PuzzleError(f"{path} {why}, so it was left untouched. Give --checkpoint another file to start afresh.")


def _checksum(body: object) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
