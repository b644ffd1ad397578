"""rhachet's use cases: link, sync, check, import, fire, doctor."""
