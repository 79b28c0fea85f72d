"""Few clips of UTD-MHAD's classes: fine-tuning the MSR Action3D weights against a fresh start."""

import argparse
import random
import tempfile
from pathlib import Path

from timing import measure

SEEDS = 3


def write_table(folder: Path, utd: Path, each: int, seed: int) -> None:
    """Trains on `each` random clips a class by the odd subjects, and tests on all by the even."""
    rows = ["path,label,subject,split"]
    for action in range(1, 28):
        subjects = {p: int(p.name.split("_s")[1][0]) for p in sorted(utd.glob(f"a{action}_*.mat"))}
        odd = [path for path, subject in subjects.items() if subject % 2]
        chosen = random.Random(100 * seed + action).sample(odd, each)
        for path, subject in subjects.items():
            if path in chosen or subject % 2 == 0:
                rows.append(f'"{path}",a{action},{subject},{"train" if subject % 2 else "test"}')
    (folder / "clips.csv").write_text("\n".join(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utd", type=Path, required=True, help="UTD-MHAD's folder")
    utd = parser.parse_args().utd.resolve()
    print("| Clips a class | Start | Right of 430, by seed | Mean |\n|---|---|---|---|")
    for each in (2, 5):
        for start in ("--model=pointmap-lite", "--init=pointmap-lite-msr"):
            right = []
            for seed in range(SEEDS):
                with tempfile.TemporaryDirectory() as folder:
                    write_table(Path(folder), utd, each, seed)
                    flags = [start, f"--data={folder}", f"--out={folder}/run", f"--seed={seed}"]
                    result = measure(["pointact", "train", "--json", "--threads=1", *flags])
                right.append(result["correct"])
            mean = sum(right) / SEEDS / result["total"]
            print(f"| {each} | `{start}` | {', '.join(map(str, right))} | {mean:.1%} |", flush=True)


if __name__ == "__main__":
    main()
