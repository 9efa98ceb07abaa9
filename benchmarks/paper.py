"""Decks of cards and a booklet of every solution, as whole commands. Exits 1 if a target is missed.

That each card of these same decks has one solution is checked by the slow tests in tests/cli/test_cards.py.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import describe_machine

TARGETS = {  # in seconds
    "cards 6x10 --count 24 --seed 1": 30,
    "cards 3x4x5 --count 24 --seed 1": 30,
    "export 3x4x5 --solution all": 60,
}


def whole_command(arguments: str, output: Path) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "polycube", *arguments.split(), "-o", output], check=True, capture_output=True
    )
    return time.perf_counter() - start


def main() -> int:
    print(describe_machine())
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "paper.pdf")
        whole_command("cards 3x4x5 --count 1 --seed 1", output)  # compiles the kernels
        for arguments, target in TARGETS.items():
            seconds = whole_command(arguments, output)
            missed |= seconds > target
            print(f"cube {arguments:<32} {seconds:5.1f} s, of {target} allowed; {output.stat().st_size / 1e6:.1f} MB")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
