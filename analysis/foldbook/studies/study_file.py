"""study.yml: a study's options, and the path of its data relative to the file."""

import os
from pathlib import Path
from typing import Any, ClassVar

import yaml

from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.options.spelling import quoted
from foldbook.tables.disk import decode, read_bytes

FORMAT = 1


def read_study_file(path: str | os.PathLike[str]) -> tuple[Path | None, Options]:
    """The data's path, or None where the file names none, and the options."""
    path = Path(path).expanduser()
    text = decode(read_bytes(path))
    try:
        settings = _load(text)
        _check_format(settings.pop("format", FORMAT))
        data = settings.pop("data", None)
        if not isinstance(data, str | None):
            raise FoldbookError("`data` must be the path of one file.")
        options = Options.parse(**{str(name): value for name, value in settings.items()})
    except FoldbookError as error:
        raise FoldbookError(f"{path.name}: {error}") from None
    # A study written on Windows must run elsewhere.
    return (path.parent / Path(data.replace("\\", "/")).expanduser() if data else None), options


def study_file_text(options: Options, data_path: str | None) -> str:
    """A study file with the options that differ from their defaults."""
    defaults = Options(y=options.y).to_dict() | {"y": None}
    settings = {"format": FORMAT} | ({"data": data_path} if data_path else {})
    settings |= {k: v for k, v in options.to_dict().items() if v != defaults[k]}
    return yaml.dump(settings, Dumper=_InlineLists, sort_keys=False, allow_unicode=True, width=100)


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the option parsers. YAML reads no as False and 1:12 as 72."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is set twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _InlineLists(yaml.SafeDumper):
    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> Any:
        inline = not any(isinstance(item, dict) for item in sequence)
        return super().represent_sequence(tag, sequence, inline)


def _load(text: str) -> dict[Any, Any]:
    try:
        settings = yaml.load(text, _TextLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise FoldbookError(
            f"{f'Line {mark.line + 1}' if mark else 'The file'} is not valid YAML "
            f"({getattr(error, 'problem', 'it holds a value that cannot be read')}). "
            "Check the indents, and put quotes around text with a colon in it."
        ) from None
    if not isinstance(settings, dict):
        raise FoldbookError("A study file holds lines such as `data: bills.csv` and `y: ccf`.")
    return settings


def _check_format(found: object) -> None:
    if str(found).isdecimal() and int(str(found)) > FORMAT:
        raise FoldbookError(
            f"The file is in format {found}, and this foldbook reads format {FORMAT}. "
            "Upgrade foldbook."
        )
    if str(found) != str(FORMAT):
        raise FoldbookError(
            f"`format` must be {FORMAT}; got {quoted(found)}. Output formats go under `to`."
        )
