"""The code behind `fuzz/campaign`."""
