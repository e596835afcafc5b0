"""Coding job titles to occupations."""
