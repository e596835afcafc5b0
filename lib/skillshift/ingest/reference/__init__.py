"""Inputs about occupations. They are small, so the driver reads them whole."""
