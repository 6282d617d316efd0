// A question and its lines to answer on, never parted. See blocks.lua.
#let exercise(lines, body) = block(breakable: false, width: 100%, above: 1.4em, below: 1.6em, {
  body
  for _ in range(lines) { block(above: 21pt, below: 0pt, line(length: 100%, stroke: 0.4pt + luma(170))) }
})

#let worksheet(body) = {
  set table(stroke: 0.4pt + luma(130), inset: (x: 5pt, y: 5.5pt))
  show table: it => align(center, block(breakable: false, it))
  body
}

// Figures two abreast, each row on one page. See layout.lua.
#let cards(..items) = for pair in items.pos().chunks(2) {
  block(breakable: false, spacing: 1.3em, grid(columns: (1fr, 1fr), column-gutter: 14pt, ..pair))
}

#show: look.with(title: [$title$])
#set par(justify: false) // a long column name would stretch a justified line

#block(below: 1.8em, width: 100%, inset: (bottom: 10pt), stroke: (bottom: 0.8pt + accent), {
  set par(justify: false, spacing: 0.9em)
  set text(hyphenate: false)
  par(text(21pt, accent, weight: "bold")[$title$])
$if(subtitle)$
  par(text(12pt, muted)[$subtitle$])
$endif$
})
