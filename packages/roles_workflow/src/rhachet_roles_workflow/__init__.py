"""rhachet's workflow roles: briefer and pdca."""
