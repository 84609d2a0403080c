site_name: yamaa-docs
site_description: Plain-language review pages and Excel mapping specs for yamaa specifications

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.sections, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.snippets: {check_paths: true}
  - pymdownx.superfences

validation:
  anchors: warn

hooks: [hooks/phrasebook.py]

plugins:
  - search
  - yamaa-docs:
      sources: [benchmarks, studies]
      run_project_code: true

nav:
  - Manual:
      - index.md
      - For the reviewer:
          - reviewing.md
          - workbooks.md
          - points.md
          - traces.md
      - For the study lead:
          - delivery.md
          - studies.md
          - templates.md
          - recording.md
          - history.md
          - benchmarks.md
      - For the maintainer:
          - options.md
          - publishing.md
          - limits.md
          - formats.md
          - performance.md
          - architecture.md
  - Phrasebook:
      - phrasebook.md  # The hook adds a page for each topic.
  - Examples: specs/index.md
