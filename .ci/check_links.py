"""Checks that relative links in Markdown lead to a file, and to a heading in it. Exits with 1 after naming the others.

Usage: check_links.py PAGE...
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)")
HEADING = re.compile(r"#+ +(.*)")


def prose_of(page: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines outside fenced blocks."""
    is_fenced = False
    for number, line in enumerate(page.read_text().splitlines(), 1):
        if line.lstrip().startswith("```"):
            is_fenced = not is_fenced
        elif not is_fenced:
            yield number, line


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them: without punctuation, and numbered from the second use."""
    headings = (match[1] for _, line in prose_of(page) if (match := HEADING.match(line)))
    uses = Counter(re.sub(r"[^\w -]", "", LINK.sub("", text).strip().lower()).replace(" ", "-") for text in headings)
    return {f"{anchor}-{use}" if use else anchor for anchor, count in uses.items() for use in range(count)}


def faults_in(page: Path) -> Iterator[str]:
    for number, line in prose_of(page):
        for link in map(urlsplit, LINK.findall(re.sub(r"`[^`]*`", "", line))):
            if link.scheme:
                continue
            target = page.parent / unquote(link.path) if link.path else page
            if not target.exists():
                yield f"{page}:{number}: there is no file {link.path}"
            elif link.fragment and target.suffix == ".md" and unquote(link.fragment) not in anchors_of(target):
                yield f"{page}:{number}: {target.name} has no heading #{link.fragment}"


def main(pages: list[Path]) -> int:
    faults = [fault for page in pages for fault in faults_in(page)]
    print("\n".join(faults) or f"The links of {len(pages)} pages resolve")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]) if sys.argv[1:] else __doc__)
