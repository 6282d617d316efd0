# Quarto's options for each format of a report or a handout.
all:
  engine: markdown
  lang: en
  filters:
    - {at: post-quarto, path: theme/document/blocks.lua}
    - {at: post-quarto, path: theme/document/layout.lua}
html:
  theme: none
  minimal: true
  embed-resources: true
  format-links: false
  html-math-method: mathml
  css: [theme/look.css, theme/document/document.css]
typst:
  template-partials: [theme/typst-template.typ, theme/document/typst-show.typ]
  font-paths: [theme/fonts]
docx:
  reference-doc: theme/reference.docx
revealjs:
  embed-resources: true
  html-math-method: mathml
  slide-number: true
  menu: false
  scrollable: true
  css: theme/document/slides.css
