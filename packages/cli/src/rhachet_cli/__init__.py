"""The rhachet command."""
