"""The tokens that the skill gate saves, against loading every skill in full.

uv run benchmarks/skills.py SOURCE_FOLDER...
"""

import sys
from collections import Counter
from pathlib import Path

from qualitygate.judges.tokens import estimate_tokens
from qualitygate.settings.gates import GateSettings
from qualitygate.skills.library import load_skills
from qualitygate.skills.select import select_skills
from qualitygate.sources.reading import list_files, read_sources


def main(folders: list[Path]) -> None:
    every_name = list(load_skills(GateSettings(), Path()))
    everything = estimate_tokens(select_skills([], GateSettings(skills=every_name), Path()).text)
    sizes, loaded = [], Counter[str]()
    for folder in folders:
        documents = [document for source in read_sources(list_files([folder])) for document in source.documents]
        selection = select_skills(documents, GateSettings(), Path())
        sizes.append(estimate_tokens(selection.text))
        loaded.update(selection.loaded)
    mean = sum(sizes) / len(sizes)
    print(f"All {len(every_name)} skills in full: {everything:,} tokens (estimated)")
    print(f"Loaded for {len(sizes)} folders: mean {mean:,.0f}, most {max(sizes):,}, nothing for {sizes.count(0)}")
    print(f"Saved: {1 - mean / everything:.0%} on average, {1 - max(sizes) / everything:.0%} at worst")
    print(*(f"{count:5} {name}" for name, count in sorted(loaded.items())), sep="\n")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
