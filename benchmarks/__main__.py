"""Runs every benchmark, each in a process of its own: python -m benchmarks [FOLDER]."""

import argparse
import subprocess
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="labelled sets, as CSV files of x, y, label")
    folder = parser.parse_args().folder
    with_sets = [["searching", folder], ["success", folder]] if folder else [["searching"]]
    plain = (
        "engine",
        "backends",
        "starting",
        "scaling",
        "segments",
        "methods",
        "comparison",
        "tables",
        "browser",
        "pages",
        "lessons",
        "classroom",
        "hall",
        "memory",
    )
    for name, *arguments in [*([name] for name in plain), *with_sets]:
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
