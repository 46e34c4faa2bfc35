"""The ratios as an SVG bar chart, on a logarithmic axis."""

import math
from collections.abc import Mapping

ROW, LEFT, DECADE, TOP = 24, 120, 220, 44
STYLE = (
    "text{font:13px sans-serif;fill:#24292f}rect{fill:#0072b2}line{stroke:#8c959f}"
    "@media(prefers-color-scheme:dark){text{fill:#e6edf3}rect{fill:#56b4e9}}"
)


def svg(ratios: Mapping[str, float]) -> str:
    decades = max(math.ceil(math.log10(max(ratios.values()))), 1)
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + decades * DECADE + 50}" '
        f'height="{bottom + 26}" role="img"><style>{STYLE}</style>',
        f'<text x="{LEFT}" y="22">Times faster than the fastest peer, at equal accuracy</text>',
    ]
    for power in range(decades + 1):
        x = LEFT + power * DECADE
        parts.append(f'<line x1="{x}" x2="{x}" y1="{TOP - 6}" y2="{bottom}" stroke-opacity=".4"/>')
        parts.append(f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{10**power}×</text>')
    for row, (name, ratio) in enumerate(ratios.items()):
        y, length = TOP + row * ROW, max(round(DECADE * math.log10(ratio)), 0)
        parts.append(f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{name}</text>')
        parts.append(f'<rect x="{LEFT}" y="{y}" width="{length}" height="17"/>')
        parts.append(f'<text x="{LEFT + length + 6}" y="{y + 13}">{ratio:.3g}×</text>')
    return "\n".join([*parts, "</svg>\n"])
