"""The models, protocols and errors that rhachet's packages share."""
