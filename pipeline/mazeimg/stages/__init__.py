"""The stages of the pipeline, in order: load, classify, locate, search, overlay, extract."""
