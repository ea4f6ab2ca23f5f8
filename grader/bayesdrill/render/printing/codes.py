"""A page's code as a drawing."""

from bayesdrill.platforms.scans.forms import PageCode
from bayesdrill.render.markup.tex.as_typst import string


def code_drawing(code: PageCode, corner: int) -> str:
    """A Typst string that holds the QR code as SVG."""
    import segno

    # Looking for the best mask would take a quarter of the printing's time. Each corner has another.
    symbol = segno.make_qr(code.text(corner), error="M", mask=corner)
    # One filled shape: strokes side by side would leave hairlines between them on some printers.
    squares = [f"M{x} {y}h1v1h-1z" for y, row in enumerate(symbol.matrix) for x, is_dark in enumerate(row) if is_dark]
    side = len(symbol.matrix)
    path = f"<path d='{''.join(squares)}'/>"
    return string(f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {side} {side}'>{path}</svg>")
