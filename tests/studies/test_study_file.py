import pytest

from foldbook.errors import FoldbookError
from foldbook.options import Options
from foldbook.studies.study_file import read_study_file, study_file_text


@pytest.fixture
def study(tmp_path):
    def read(text):
        (tmp_path / "study.yml").write_text(text, encoding="utf-8")
        return read_study_file(tmp_path / "study.yml")

    return read


def test_yaml_does_not_reinterpret_names_or_ranges(study, tmp_path):
    data, options = study("data: in/a.csv\ny: no\nx: 010\ndegrees: 1:3\nlabels: {2020: on}\n")
    assert data == tmp_path / "in" / "a.csv"
    assert (options.y, options.x, options.degrees) == ("no", "010", (1, 2, 3))
    assert options.labels == {"2020": "on"}


def test_a_written_study_reads_back(study):
    options = Options.parse(
        y="null",
        features=["a, b", "温度"],
        penalties=[1e-14],
        extras=False,
        test_size=0,
        title="Gas: #1",
        exclude=[{"where": {"meter": "007", "x": 1e-7}, "reason": "no"}],
    )
    assert study(study_file_text(options, None)) == (None, options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 3\nnovelty: 1", "format 3.*Upgrade"),
        ("y: a\nfeature: b", r"study\.yml: .*Did you mean 'features'"),
        ("y: a\ny: b", "Line 2.*set twice"),
        ("y: a\ntitle: Gas: 2024", "Line 2 is not valid YAML"),
        ("y: !!python/name:len", "Line 1 is not valid YAML"),
        ("a,b\n1,2", "A study file holds"),
    ],
)
def test_bad_study_files_are_refused(study, text, message):
    with pytest.raises(FoldbookError, match=message):
        study(text)
