"""Protein families: the default predictor, the published classifier, and their evaluation."""
