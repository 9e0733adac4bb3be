"""The report: one HTML page with its data, scripts and drawing library inside."""
