"""How soon the demo shows beliefs and settles, and a random 100 of them to read.

python -m benchmarks.demo
"""

import csv
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.running import MANAGE, install, nell


def main() -> None:
    with TemporaryDirectory() as home:
        began, environment = time.monotonic(), install(Path(home))
        command = [sys.executable, str(MANAGE), "demo", "--no-serve"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as demo:
            for line in demo.stderr or ():
                print(f"{time.monotonic() - began:4.0f} s  {line}", end="", flush=True)
        nell(Path(home), "export", "--format", "tsv", "--status", "believed", "-o", export := Path(home, "beliefs.tsv"))
        with export.open(newline="", encoding="utf-8") as file:
            beliefs = sorted(" ".join(row[:3]).strip() for row in list(csv.reader(file, delimiter="\t"))[1:])
    print("", *random.Random(2).sample(beliefs, 100), sep="\n")


if __name__ == "__main__":
    main()
