- id: compositionality
  name: compositionality
  description: Find idioms in documents and translation files.
  entry: compositionality check --as-in-folder
  language: python
  # One process loads the model once, and prints one summary.
  require_serial: true
