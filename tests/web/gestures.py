"""What the tests of both browsers do and give."""

import io

import pandas as pd

from tests.outputs import samples

# Drops a file just left of a field, and tells whether the page took it.
DROP_BESIDE = """(field) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(["TP53 MDM2"], "dropped.txt"));
  const { left, top } = document.querySelector(`[data-files=${field}]`).getBoundingClientRect();
  const place = { clientX: left - 5, clientY: top + 20, bubbles: true, cancelable: true };
  return !document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, ...place }));
}"""


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def passing(raw, adjusted):
    """A table in which so many genes pass by each kind of p-value."""
    place = pd.Series(range(len(samples.BACKGROUND)))
    rest = 0.1 + 0.9 * place / len(place)
    columns = {"pvalue": rest.mask(place < raw, 0.001), "padj": rest.mask(place < adjusted, 0.01)}
    return pd.DataFrame({"gene": samples.BACKGROUND, **columns})
