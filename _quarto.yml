project:
  type: book
  output-dir: _book
  execute-dir: project
  post-render: chapters/theme/book/finish.py

book:
  title: Which Model, and How Well Will It Predict?
  subtitle: Fitting, choosing and checking regression models
  output-file: foldbook
  sidebar:
    tools:
      - icon: file-pdf
        text: The book as a PDF
        href: foldbook.pdf
  chapters:
    - index.qmd
    - chapters/overfitting.qmd
    - chapters/train-test.qmd
    - chapters/k-fold.qmd
    - chapters/leave-one-out.qmd
    - chapters/exact-bend.qmd
    - chapters/ridge.qmd
    - chapters/nested.qmd
    - chapters/diagnostics.qmd
    - chapters/certainty.qmd
    - chapters/bootstrap.qmd
    - chapters/additive.qmd
    - chapters/scale.qmd
    - chapters/pitfalls.qmd
    - chapters/time.qmd
    - chapters/case-studies.qmd
    - chapters/references.qmd
  appendices:
    - chapters/answers.qmd
    - chapters/notation.qmd
    - chapters/terms.qmd
    - chapters/api.qmd

lang: en
bibliography: chapters/references.bib
citeproc: true  # one citation style, and the references where the book puts them, in both formats
link-citations: true
filters: [chapters/theme/book/book.lua]

# Quarto does not notice when the package or the data changes, so it must keep no results.
execute:
  freeze: false
  cache: false
  daemon: false

format:
  html:
    theme: [default, chapters/theme/book/book.scss]
    css: chapters/theme/look.css
    html-math-method: mathml
    code-overflow: wrap
    code-summary: Plotting code
    fig-format: svg
  typst:
    papersize: us-letter
    toc-depth: 1
    fig-format: svg
    template-partials:
      - chapters/theme/typst-template.typ
      - chapters/theme/book/typst-show.typ
