"""The hook dao and lossless JSON edits that rhachet's adapters share."""
