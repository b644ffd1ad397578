"""An example role supplier."""
