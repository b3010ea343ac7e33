- id: compositionality
  name: compositionality
  description: Find idioms in documents and translation files.
  entry: compositionality check --as-in-folder
  language: python
  # The suffixes of every format that `check` reads.
  files: (?i)\.(txt|text|md|markdown|mdx|qmd|rmd|rst|rest|html?|xhtml|tex|ltx|latex|docx|pot?|xlf|xliff|strings|xml|stringsdict|jsonc?|arb|xcstrings|ya?ml|properties|srt|vtt|conllu|cupt|conllulex)$
  exclude: (^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$
  # One process loads the model once, and prints one summary.
  require_serial: true
