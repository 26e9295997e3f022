"""How fast `nell add` reads, beside spaCy's noun chunker, and how many annotated names it finds as phrases.

    python -m benchmarks.reading TASK [--spacy PYTHON]

PYTHON is an interpreter that has spaCy and `en_core_web_sm`. It reads every 100th document.
"""

import argparse
import gzip
import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tasks import nell, scorer
from learners.corpus import loading
from learners.corpus.store import Store

CHUNKER = """
import json, sys, time, spacy
texts, model = json.load(sys.stdin), spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
began = time.process_time()
sum(len(list(document.noun_chunks)) for document in model.pipe(texts))
print(time.process_time() - began)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("--spacy", metavar="PYTHON")
    options = parser.parse_args()
    texts = [json.loads(line)["text"] for line in _lines(options.task)]
    words = sum(len(text.split()) for text in texts)
    with TemporaryDirectory() as home:
        ours = words / nell(Path(home), "add", options.task / "corpus").cpu
        print(f"nell add: {ours:,.0f} words a CPU-second, on {words:,} words")
        if options.spacy:
            sample, threads = texts[::100], os.environ | {"OMP_NUM_THREADS": "1"}
            seconds = subprocess.check_output(
                [options.spacy, "-c", CHUNKER], input=json.dumps(sample), text=True, env=threads
            )
            theirs = sum(len(text.split()) for text in sample) / float(seconds)
            print(f"spaCy: {theirs:,.0f}, which is {words / theirs:,.0f} CPU-s for all. Ratio: {ours / theirs:.0f}")
        else:
            print(f"Annotated names that occur as a phrase: {_recall(options.task, Path(home)):.1%}")


def _recall(task: Path, home: Path) -> float:
    fold, answers = scorer(task)["fold"], json.loads(gzip.decompress((task / "answers.json.gz").read_bytes()))
    (marker,) = home.glob("*/format")
    store = Store(marker.parent)
    tokens = loading.load(store, loading.live_documents(store, store.shards()))
    found = set(map(fold, tokens.texts(tokens.phrases).unique()))
    names = {name for group in answers["names"].values() for name in group}
    # The answers add singular forms that no annotator marked, such as "hemolysi". Only what the text says can count.
    documents = (json.loads(line) for line in _lines(task))
    text = "".join(f" {fold(document['title'])} {fold(document['text'])} " for document in documents)
    said = {name for name in names if name in found or f" {name} " in text}
    return len(said & found) / len(said)


def _lines(task: Path) -> list[bytes]:
    return [
        line for path in sorted((task / "corpus").iterdir()) for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


if __name__ == "__main__":
    main()
