"""A report as an object: its JSON fields are attributes, and it shows as text, or as a page in a notebook."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]


class Forms(Protocol):
    @property
    def json(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def page(self) -> str: ...


class Texts(NamedTuple):
    """A report's forms, as they can be pickled."""

    json: str
    text: str
    page: str

    @classmethod
    def of(cls, forms: Forms) -> Texts:
        return cls(forms.json, forms.text, forms.page)


def row_of(fields: Mapping[str, Any]) -> Row:
    """The fields that fit a cell, followed by the metrics and notes whose names are free."""
    row = {key: value for key, value in fields.items() if not isinstance(value, (dict, list))}
    for key in row.keys() & {"nonce", "shard"}:
        row[key] = int(row[key])  # JSON has a string, since its readers would round a large number.
    row.setdefault("quality", None)
    for group in ("metrics", "notes"):
        for key, value in fields.get(group, {}).items():
            row.setdefault(key, value)
    return row


class Report:
    """What a command would print. Each field of its `--json` is an attribute, and `fields` has them all."""

    _forms: Forms

    def __init__(self, forms: Forms) -> None:
        self._forms = Texts.of(forms)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The report as the command line gives it with `--json`."""
        return dict(json.loads(self._forms.json))

    def to_html(self) -> str:
        """Returns one self-contained page, with the tables and plots."""
        return self._forms.page

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name != "fields" and name in self.fields:
            return self.fields[name]
        raise AttributeError(f"this {type(self).__name__} has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields]

    def __repr__(self) -> str:
        return self._forms.text.rstrip()

    def _repr_html_(self) -> str:
        """The page's style is nested in one rule, so that it leaves the rest of the notebook alone."""
        (style, body), *_ = re.findall("<style>(.*?)</style>.*?<body>(.*)</body>", self.to_html(), re.DOTALL)
        nested = re.sub(r"(?m)^(\s*)(?::root|body)(?= \{)", r"\1&", style)
        return f'<div class="seedjudge"><style>.seedjudge {{{nested} & {{padding: 1rem}}}}</style>{body}</div>'


class Table(Report):
    """A report that is also a sequence of rows, so `pandas.DataFrame` takes it."""

    @cached_property
    def results(self) -> list[Row]:
        """A flat dictionary for each instance, with the metrics among its keys."""
        return [row_of(fields) for fields in self.fields["results"]]

    def to_pandas(self) -> pandas.DataFrame:
        """Returns `results` as a data frame."""
        import pandas

        return pandas.DataFrame(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.results)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self.results[index]
