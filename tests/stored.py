"""Where the tests find files that earlier releases wrote."""

from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")
