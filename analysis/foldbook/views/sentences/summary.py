"""What someone at the terminal should know besides the headline, without opening the report."""

from foldbook.studies.by_group import GroupedAnalysis
from foldbook.studies.reported import Reported
from foldbook.views.markdown import one_line
from foldbook.views.sentences import choice, design

MOST = 3


def summary(study: Reported | GroupedAnalysis) -> list[str]:
    """What was left out, then the chief findings."""
    if isinstance(study, GroupedAnalysis):
        every = list(study.groups.values())
        said = [
            f"No model for {study.options.by} {name}: {why}" for name, why in study.failed.items()
        ][:MOST]
    else:
        every = [study]
        said = [design.set_aside(study), choice.left_out(study)]
        said += [finding.message for finding in study.findings[:MOST]]
    return [one_line(remark) for remark in (*design.dropped(every, MOST), *said) if remark]
