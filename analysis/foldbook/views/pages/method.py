"""What opens and closes every report: its title, and the record that lets it be repeated."""

from foldbook.options import Options
from foldbook.studies import reported
from foldbook.studies.analysis import Analysis
from foldbook.views.pages.page import Page
from foldbook.views.sentences.quantities import target
from foldbook.wording import listing

# These are told elsewhere in the report, or do not change the result.
_NOT_LISTED = ("labels", "units", "exclude", "title", "to", "jobs", "names")


def title(study: Analysis) -> str:
    named = study.x and study.options.x
    source = f" from {study.x.label}" if named and study.x else ""
    return study.options.title or f"Predicting {target(study).label}{source}"


def subtitle(source: str | None, size: str) -> str:
    return f"A cross-validated study of {size}" + (f" from {source}" if source else "")


def record(page: Page, options: Options, digest: str) -> None:
    """The settings, the seed, the versions and the hash of the data."""
    defaults = Options(y=options.y).to_dict() | {"y": None, "seed": None}
    settings = [
        f"{name.replace('_', '-')}: {_shown(value)}"
        for name, value in options.to_dict().items()
        if value != defaults[name] and name not in _NOT_LISTED
    ]
    versions = reported.versions()
    page.bullets(
        [
            f"Settings: {'; '.join(settings)}. The rest are defaults.",
            f"Versions: {listing(f'{name} {number}' for name, number in versions.items())}.",
            f"SHA-256 of the data: {digest}",
            "To repeat this study on new data: foldbook report study.yml --data FILE",
        ]
    )


def _shown(value: object) -> str:
    if not isinstance(value, list):
        return {"True": "on", "False": "off"}[str(value)] if isinstance(value, bool) else str(value)
    items = [str(item).removesuffix(".0") for item in value]
    return ", ".join(items if len(items) <= 10 else [*items[:3], "…", items[-1]])
