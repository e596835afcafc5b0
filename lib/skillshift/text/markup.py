"""Plain or HTML text as plain text, in which a blank line parts one block from the next."""

import html
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

_ATTRIBUTES = r"(?:\s[^<>]*=[^<>]*)?\s*/?>"
_UNSEEN = (
    r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>|<(?:!doctype|\?xml)[^<>]*>|&#\d{9,};?|\x1b\[[0-9;]*m"
)
_INLINE = rf"(?i)</?(?:a|b|i|u|em|strong|span|font|code|mark|small){_ATTRIBUTES}"
_BLOCK = rf"</?[a-zA-Z][a-zA-Z0-9:]*{_ATTRIBUTES}"
_ADDRESS = r"(?i)(?:https?://|\bwww\.)[^\s<>|)]+|[\w.+-]+@[\w-]+\.[\w.-]*\w|[\w.-]+\.(?:com|org)/[^\s<>|)]*"


def plain_text(texts: pa.Array) -> list[str]:
    """Tags, web and mail addresses go; entities and look-alike letters are resolved. A null is empty."""
    # Some boards escape their HTML once more, so that its tags show only after the first round.
    texts = _without_markup(texts.cast(pa.large_string()).fill_null(""))
    again = pc.match_substring_regex(texts, r"</[a-zA-Z]+>|<(?:br|p|li)\b|&#?\w+;")
    texts = pc.replace_with_mask(texts, again, _without_markup(texts.filter(again)))
    texts = pc.replace_substring_regex(texts, _ADDRESS, " ; ")
    return [text if text.isascii() else normal(text) for text in texts.to_pylist()]


def normal(text: str) -> str:
    """Unicode's compatibility form, except that `Java™` does not become `JavaTM`."""
    return unicodedata.normalize("NFKC", text.replace("™", "").replace("®", ""))


def _without_markup(texts: pa.Array) -> pa.Array:
    for pattern, replacement in ((_UNSEEN, " "), (_INLINE, ""), (_BLOCK, "\n\n")):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return pa.array(map(html.unescape, texts.to_pylist()), texts.type, size=len(texts))
