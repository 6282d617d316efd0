"""The quizzes, read back as Canvas and Moodle would read them, against the key."""

import io
import re
import zipfile
from xml.etree import ElementTree

import pytest


def canvas(package):
    """Each question's text, with its right choice or its range."""
    with zipfile.ZipFile(io.BytesIO(package)) as files:
        manifest = ElementTree.fromstring(files.read("imsmanifest.xml"))
        name = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
        quiz = ElementTree.fromstring(files.read(name))
    for item in quiz.findall(".//{*}item"):
        ends = [item.findtext(f".//{{*}}{end}") for end in ("vargte", "varlte")]
        right = f".//{{*}}response_label[@ident='{item.findtext('.//{*}varequal')}']//{{*}}mattext"
        answer = tuple(map(float, ends)) if ends[0] else re.sub("<.*?>", "", item.findtext(right))
        yield re.sub("<.*?>", "", item.findtext(".//{*}mattext")), answer


def moodle(gift):
    for question in gift.decode().strip().split("\n\n")[1:]:
        text, answer = re.fullmatch(r"::[^:]+::([^~=#{}:]+) \{(.*)\}", question).groups()
        if answer.startswith("#"):
            value, margin = map(float, answer[1:].split(":"))
            yield text, pytest.approx((value - margin, value + margin), abs=1e-4)
        else:
            yield text, re.search(r"=([^~]+)", answer)[1].strip()


def marked(key, part):
    """The answers in bold, which earn the marks, in one part of an exercise."""
    number, letter = part.split("(")
    exercise = key.split(f"**Exercise {number}.**")[1].split("**Exercise")[0]
    own = re.search(rf"^\({re.escape(letter)}(.*?)(^\(|\Z)", exercise, re.DOTALL | re.MULTILINE)
    return re.findall(r"\*\*(.+?)\*\*", own[1])


def as_number(text):
    text = text.lower().removeprefix("degree ").replace(",", "").replace(" × 10", "e")
    return float(text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")))


@pytest.mark.parametrize(("scale", "signal"), [(1, 1), (1e-4, 0), (1e9, 1)])
def test_each_versions_quizzes_accept_its_key_and_not_a_near_miss(table_of, kit_of, scale, signal):
    kit = kit_of(table_of(signal=signal).eval(f"y = y * {scale}"), 2, x="x")
    keys = {piece.path.name: piece.document.markdown for piece in kit.pieces}
    for version in (1, 2):
        key, name = keys[f"solutions-{version}"], f"instructor/quiz-{version}"
        questions = list(canvas(kit.quizzes[f"{name}-canvas.zip"]))
        assert questions == list(moodle(kit.quizzes[f"{name}-moodle.gift"]))
        assert len(questions) == 24

        table = re.findall(r"^\| [23] \| \d \| \d+ \| (\d+) \| \d+ \| (\d+) ", key, re.MULTILINE)
        answers = [*table[0], table[1][1], *table[2], table[3][1]]
        for part in "2(a) 2(b) 3(a) 3(b) 3(c) 5(a) 5(b) 5(c) 6(b)".split():  # noqa: SIM905
            answers += marked(key, part)
        answers += [marked(key, "6(c)")[1], *marked(key, "7(a)"), *marked(key, "7(b)")]
        wins = re.findall(r"(\d+) for", marked(key, "9(a)")[0])
        answers += [*marked(key, "8(a)"), max(wins, key=int)]
        for (text, accepted), answer in zip(questions, answers, strict=True):
            if isinstance(accepted, str):
                assert answer.lower().removeprefix("the ").rstrip(".") == accepted
                continue
            unit = re.search(r"in units of (\S+)\?", text)
            value = as_number(answer) / float(unit[1] if unit else 1)
            assert accepted[0] <= float(f"{value:.3g}") <= accepted[1] < 1.03 * value + 0.02
