"""Files and UniProt to tables. Knows no database and no model."""
