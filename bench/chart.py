"""The ratios as an SVG bar chart, on a logarithmic axis."""

import math
from collections.abc import Mapping

ROW, LEFT, DECADE, TOP = 24, 130, 170, 38
STYLE = (
    "text{font:13px sans-serif;fill:#24292f}rect{fill:#0072b2}line{stroke:#8c959f}"
    "rect.slower{fill:#d55e00}text.origin{font-weight:bold}"
    "@media(prefers-color-scheme:dark){text{fill:#e6edf3}rect{fill:#56b4e9}}"
)


def svg(groups: Mapping[str, Mapping[str, float]]) -> str:
    """`groups` has each workload's ratio, under headings. A bar starts at 1×."""
    powers = [math.log10(ratio) for ratios in groups.values() for ratio in ratios.values()]
    lowest, highest = min(math.floor(min(powers)), 0), max(math.ceil(max(powers)), 1)
    bottom = TOP + ROW * (len(groups) + len(powers))

    def x_of(power: float) -> int:
        return LEFT + round(DECADE * (power - lowest))

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{x_of(highest) + 50}" '
        f'height="{bottom + 26}" role="img"><style>{STYLE}</style>',
        f'<text x="{LEFT}" y="22">Times faster than the fastest peer, at equal accuracy</text>',
    ]
    for power in range(lowest, highest + 1):
        x = x_of(power)
        parts.append(f'<line x1="{x}" x2="{x}" y1="{TOP}" y2="{bottom}" stroke-opacity=".4"/>')
        parts.append(f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{10**power:g}×</text>')
    y, label = TOP, f'x="{LEFT - 8}" text-anchor="end"'
    for origin, ratios in groups.items():
        parts.append(f'<text {label} y="{y + 15}" class="origin">{origin}</text>')
        y += ROW
        for name, ratio in ratios.items():
            start, end = sorted([x_of(0), x_of(math.log10(ratio))])
            colour = ' class="slower"' if ratio < 1 else ""
            parts.append(f'<text {label} y="{y + 13}">{name}</text>')
            parts.append(f'<rect x="{start}" y="{y}" width="{end - start}" height="17"{colour}/>')
            parts.append(f'<text x="{end + 6}" y="{y + 13}">{ratio:.1f}×</text>')
            y += ROW
    return "\n".join([*parts, "</svg>\n"])
