"""The two published interaction models."""
