"""The book's three sliders: figures that move in the HTML and stand still in the PDF."""

from foldbook import bundled
from foldbook.publishing.chapter import show
from foldbook.teaching.sliders.scenes import SCENES
from foldbook.teaching.sliders.still import still
from foldbook.teaching.sliders.widget import widget
from foldbook.views.markdown import Markup, escape


def slider(name: str) -> Markup:
    """The figure ``@fig-play-NAME`` for "degree", "bend" or "penalty", on the book's study.

    A chapter runs once for both formats, so this holds both versions.
    """
    scene = SCENES[name](bundled.book_study_file())
    html, caption = widget(scene, f"play-{name}")
    figure, printed = still(scene)
    return Markup(
        f'::::: {{.content-visible when-format="html"}}\n'
        f":::: {{#fig-play-{name}}}\n```{{=html}}\n{html}\n```\n\n{escape(caption)}\n::::\n"
        f":::::\n\n"
        f'::::: {{.content-visible when-format="typst"}}\n'
        f"{show(figure, f'play-{name}', escape(printed.text), printed.alt)}\n"
        f":::::\n"
    )
