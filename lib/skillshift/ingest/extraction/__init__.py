"""Finding skills in the text of ads."""
