"""rhachet's safety roles: guard and fence."""
