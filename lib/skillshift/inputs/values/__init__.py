"""Turning cells into dates, numbers, codes and lists of names."""
