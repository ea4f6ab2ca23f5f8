"""Files for other systems, made from variants and results. Nothing here changes a run."""
