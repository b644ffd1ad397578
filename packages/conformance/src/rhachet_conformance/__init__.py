"""The contract and live tests that every rhachet adapter must pass."""
