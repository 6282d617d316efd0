#show: look.with(title: [$title$])

// Quarto's book filter calls `part` and `appendices`, and its numbering reads "appendix-state".
#let part(title) = page({
  show heading: it => align(horizon + center, it.body)
  heading(numbering: none, title)
})
#let appendices(title, hide-parent: true, body) = {
  state("appendix-state", none).update(title)
  counter(heading).update(0)
  set heading(numbering: "A.1", supplement: "Appendix")
  // The divider would be alone on its page.
  show heading.where(level: 1, numbering: none): none
  show heading.where(level: 1, numbering: none): set heading(outlined: false, bookmarked: false)
  body
}

#page(footer: none, {
  set par(justify: false, leading: 14pt, spacing: 20pt)
  set text(hyphenate: false)
  v(1fr)
  par(text(32pt, accent, weight: "bold")[$title$])
  line(length: 100%, stroke: 1pt + accent)
  par(text(16pt, muted)[$subtitle$])
  v(2em)
  par(text(13pt)[$for(by-author)$$it.name.literal$$sep$, $endfor$])
  v(2fr)
})

// Running heads: the chapter and the book, on every page but a chapter's first.
#set page(header: context {
  let opens = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
  if opens.len() > 0 and opens.last().location().page() < here().page() {
    let chapter = opens.last()
    set text(9pt, muted)
    if chapter.numbering != none {
      numbering(chapter.numbering, ..counter(heading).at(chapter.location()))
      h(0.7em)
    }
    chapter.body
    h(1fr)
    emph[$title$]
  }
})

// What code prints, as against the code itself. See book.lua.
#let printed(output) = block(stroke: (left: 1pt + muted), inset: (x: 8pt, y: 3pt), breakable: false, {
  set par(justify: false)
  raw(output)
})

#set heading(numbering: "1.1")
#show heading.where(level: 3): set heading(numbering: none)
#set figure(numbering: callout-numbering)
#show heading.where(level: 1): set heading(supplement: "Chapter")
#show heading.where(level: 1): set text(22pt)
#show heading.where(level: 1): it => {
  pagebreak(weak: true)
  for kind in ("quarto-float-fig", "quarto-float-tbl", "quarto-float-lst") {
    counter(figure.where(kind: kind)).update(0)
  }
  counter(math.equation).update(0)
  block(inset: (top: 1.2em, bottom: 0.4em), it)
}

#show outline.entry.where(level: 1): set block(above: 1.1em)
#show outline.entry.where(level: 1): set text(weight: "bold")
#outline(title: "Contents", depth: $toc-depth$)
