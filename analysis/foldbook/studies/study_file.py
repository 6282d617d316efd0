"""study.yml: a study's options, and the path of its data relative to the file."""

import os
from pathlib import Path
from typing import Any, ClassVar

import yaml

from foldbook.errors import FoldbookError
from foldbook.options import Options, parse_option
from foldbook.options.spelling import quoted
from foldbook.studies.migration import FORMAT, check_format, settings_from_format_1
from foldbook.tables.disk import decode, read_bytes

# These change nothing in the answer, so they are written only where they are set.
_PRESENTATION = ("title", "to", "jobs", "labels", "units")


def read_study_file(path: str | os.PathLike[str]) -> tuple[Path | None, Options]:
    """The data's path, or None where the file names none, and the options."""
    path = Path(path).expanduser()
    text = decode(read_bytes(path))
    try:
        settings = _load(text)
        if _format(settings) < FORMAT:
            settings = settings_from_format_1(settings)
        settings.pop("format", None)
        data = settings.pop("data", None)
        if not isinstance(data, str | None):
            raise FoldbookError("`data` must be the path of one file.")
        options = Options.parse(**{str(name): value for name, value in settings.items()})
    except FoldbookError as error:
        raise FoldbookError(f"{path.name}: {error}") from None
    # A study written on Windows must run elsewhere.
    return (path.parent / Path(data.replace("\\", "/")).expanduser() if data else None), options


def study_file_text(options: Options, data_path: str | None) -> str:
    """A study file with every setting that shapes the answer, so that no later default can."""
    defaults = Options(y=options.y).to_dict()
    settings = {"format": FORMAT} | ({"data": data_path} if data_path else {})
    settings |= {
        k: v for k, v in options.to_dict().items() if k not in _PRESENTATION or v != defaults[k]
    }
    return yaml.dump(settings, Dumper=_InlineLists, sort_keys=False, allow_unicode=True, width=100)


def upgrade_note(path: str | os.PathLike[str]) -> str:
    """For a study file in an earlier format, how to take today's defaults."""
    path = Path(path).expanduser()
    if _format(_load(decode(read_bytes(path)))) == FORMAT:
        return ""
    return (
        f"{path.name} is in format 1, so it runs with the families, scale and handling of blanks "
        f"that it had. To take the new defaults, give it the line `format: {FORMAT}`."
    )


def _format(settings: dict[Any, Any]) -> int:
    try:
        return check_format(found := settings.get("format", 1), "The file")
    except FoldbookError:
        raise
    except ValueError as rule:
        raise FoldbookError(f"{rule}; got {quoted(found)}. Output formats go under `to`.") from None


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the option parsers. YAML reads no as False and 1:12 as 72."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is set twice", key.start_mark)
            # A line added to a report's study file overrides the default recorded above it.
            if not _is_default(key.value, self.construct_object(value, deep=True)):
                seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _is_default(name: Any, value: Any) -> bool:
    try:
        return isinstance(name, str) and parse_option(name, value) == parse_option(name, None)
    except FoldbookError:
        return False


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
