"""Finds rhachet's installed brain and role suppliers."""
