"""Names cut to fit a label."""

USUAL_LENGTH = 36


def shortened(name: object, length: int = USUAL_LENGTH) -> str:
    """On one line, and cut after a whole word unless that would lose half of the room."""
    text = " ".join(str(name).split())
    if len(text) <= length:
        return text
    whole_words = text[:length].rpartition(" ")[0].rstrip(",:;")
    return f"{whole_words if len(whole_words) > length / 2 else text[: length - 1]}…"
