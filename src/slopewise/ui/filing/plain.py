"""The reader's messages for the window, where they name controls and not options."""

import re

_CONTROLS = (
    (r"--decimal '\.' or --decimal ','|--decimal", "“Decimal mark”"),
    (r"--header or --no-header", "“Header”"),
    (r"use --no-header", "set “Header” to “None”"),
    (r"with --skip (\d+)", r"by setting “Skip lines” to \1"),
    (r"use --skip (\d+)", r"set “Skip lines” to \1"),
    (r" with --features and --target", ""),
    (r"give y's file with --targets-from", "use File ▸ Open x and y from two files"),
    (r"--(?:separator|encoding|sheet|target)\b", lambda found: f"“{found[0][2:].title()}”"),
)


def in_controls(message: str) -> str:
    for pattern, control in _CONTROLS:
        message = re.sub(pattern, control, message)
    return message
