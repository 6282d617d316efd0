"""Finish Quarto's website so that it works from disk.

A page opened from disk may load scripts, but may neither import a module nor fetch a file. So
Quarto's module becomes a script, and what search, previews and downloads need is kept in scripts.
"""

import json
import re
from pathlib import Path

_FETCH = """\
// From disk, answer fetch() with the script that holds the file. See foldbook's website.py.
if (location.protocol === "file:") {
  const folder = new URL(".", document.currentScript.src), root = new URL("../..", folder);
  window.shownWarning = true;  // Quarto's, that search cannot work here
  window.fetch = (address) => new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = folder + new URL(address, location).pathname.slice(root.pathname.length) + ".js";
    script.deliver = (text) => resolve(new Response(text));
    script.onerror = reject;
    document.head.append(script);
  });
  // A preview finds its target only from an absolute address.
  for (const link of document.querySelectorAll("a.quarto-xref:not([href^='#'])")) link.href += "";
  // A file on disk would be shown, and not saved.
  for (const link of document.querySelectorAll("a[download]")) {
    fetch(link.href).then((file) => file.blob()).then((b) => link.href = URL.createObjectURL(b));
  }
}
"""
_MODULE = re.compile(
    r'<script src="([^"]*)site_libs/quarto-html/quarto\.js" type="module"></script>'
)
_TABSETS = re.compile(r'<script src="[^"]*tabsets\.js" type="module"></script>\n')
# On an unnumbered page, Quarto cites a chapter by its number and title, with no word before them.
_BARE_CHAPTER = re.compile(
    r'(class="quarto-xref"><span>)(?:Appendix )?(\d+|[A-Z])(?:&nbsp;| —)[^<]*<'
)
# What no preview shows, and is most of a page's weight.
_UNSEEN = re.compile(r'(?s)<(script|style)\b.*?</\1>| data-frames="[^"]*"')


def finish(site: Path) -> None:
    """Mend the pages in `site`. Pages that an earlier call has mended are left as they are."""
    libraries = site / "site_libs"
    if not (libraries / "quarto-html").is_dir():  # only the PDF was rendered
        return
    module = (libraries / "quarto-html" / "quarto.js").read_text("utf-8")
    script = re.sub(r"(?m)^(import .*|tabsets\.init\(\);)$", "", module)
    _write(libraries / "disk" / "quarto.js", f"{{\n{script}\n}}")
    _write(libraries / "disk" / "fetch.js", _FETCH)
    for file in [*site.rglob("*.html"), *site.glob("search.json"), *site.glob("labs/*.ipynb")]:
        text = file.read_text("utf-8")
        if file.suffix == ".html":
            text = _mended(text)
            _write(file, text)
            text = _UNSEEN.sub("", text[text.find("<main") : text.rfind("</main>")])
        held = f"document.currentScript.deliver({json.dumps(text, ensure_ascii=False)});"
        _write(libraries / "disk" / f"{file.relative_to(site)}.js", held)


def _mended(page: str) -> str:
    scripts = "".join(
        rf'<script src="\1site_libs/disk/{name}.js" defer></script>' for name in ("fetch", "quarto")
    )
    page = _MODULE.sub(scripts, _TABSETS.sub("", page))
    page = _BARE_CHAPTER.sub(
        lambda to: f"{to[1]}{'Chapter' if to[2].isdigit() else 'Appendix'} {to[2]}<", page
    )
    # Chromium draws no hat for the combining accent that Pandoc writes.
    return page.replace(">\N{COMBINING CIRCUMFLEX ACCENT}</mo>", ">ˆ</mo>")


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
