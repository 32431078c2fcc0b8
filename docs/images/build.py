"""Rebuild the manual's pictures from the code on its pages: python docs/images/build.py

The figures that a Python block opens are saved under the names of the images that follow it.
"""

import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

DOCS = Path(__file__).parent.parent
PAGES = ("plots.md", "vignette.md")


def save(figure: Figure, path: Path) -> None:
    """A PNG with a palette, which is much smaller."""
    rendered = io.BytesIO()
    figure.savefig(rendered, format="png", dpi=80)
    Image.open(rendered).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(
        path, optimize=True
    )


def build(page: Path) -> None:
    namespace: dict[str, object] = {}
    for section in page.read_text(encoding="utf-8").split("```python\n")[1:]:
        code, prose = section.split("```", 1)
        exec(code, namespace)
        images = re.findall(r"\]\((images/[\w-]+\.png)\)", prose)
        for number, image in zip(plt.get_fignums(), images, strict=True):
            save(plt.figure(number), DOCS / image)
        plt.close("all")


if __name__ == "__main__":
    plt.switch_backend("agg")
    for name in PAGES:
        build(DOCS / name)
