"""The Skills Space of Dawson, Williams and Rizoiu (2021), one calendar year at a time."""
