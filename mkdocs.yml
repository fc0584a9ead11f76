site_name: framefeed
strict: true
use_directory_urls: false
hooks: [tools/site_hooks.py]
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}
nav:
  - Overview: index.md
  - Get started: [install.md, tutorial.md, concepts.md, coming-from.md]
  - Load your data: [datasets.md, windows.md, time.md, detection.md, maps.md, vos.md, tracks.md, sources.md, s3.md, hub.md, python.md, ragged.md]
  - Build a recipe: [configs.md, transforms.md, augmentation.md, libraries.md, batches.md]
  - Train: [training.md, cache.md, pack.md, ray.md, gpu.md]
  - Look something up: [reference.md, api.md, video.md, images.md, compatibility.md, limits.md, performance.md, changelog.md]
  - Work in C++: [bazel.md, architecture.md, build.md, contributing.md]
