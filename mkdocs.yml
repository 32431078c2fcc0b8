site_name: fs_port
use_directory_urls: false
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
exclude_docs: |
  images/build.py
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
validation:
  omitted_files: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options:
              warn_missing_types: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            separate_signature: true
            members_order: source
nav:
  - index.md
  - from-r.md
  - vignette.md
  - scikit-learn.md
  - plots.md
  - large-jobs.md
  - limits.md
  - Functions:
      - reference/fs_unsupervised.md
      - reference/fs_mars.md
      - reference/fs_result.md
      - reference/earth.md
      - reference/uvarpro.md
      - reference/importance.md
      - reference/get_beta_entropy.md
      - reference/sdependent.md
      - reference/clusterpro.md
      - reference/cv_glmnet.md
      - reference/selection_frequency.md
      - reference/estimators.md
      - reference/parity.md
      - reference/base.md
  - The same as R:
      - parity.md
      - differences.md
      - checking-against-r.md
      - speed.md
  - For porters:
      - case-format.md
      - algorithms/base.md
      - algorithms/fs_unsupervised.md
      - algorithms/earth.md
      - algorithms/fs_mars.md
      - algorithms/uvarpro.md
      - algorithms/lasso.md
  - For maintainers:
      - architecture.md
      - contributing.md
