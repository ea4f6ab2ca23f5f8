"""Pages and documents, as thin functions of variants and results."""
