"""Writes the synthetic runs of this example. It needs openpyxl."""
from pathlib import Path

from openpyxl import Workbook

SALES = [("North", 1200, 900), ("华东", 950, 570), ("Online", 0, 40)]

# What each run put in the Margin column, given the row's number, revenue and cost.
RUNS = {
    "with_skill/run-1": lambda n, revenue, cost: f'=IF(B{n}=0,"",(B{n}-C{n})/B{n})',
    "with_skill/run-2": lambda n, revenue, cost: f'=IFERROR(1-C{n}/B{n},"")',
    "without_skill/run-1": lambda n, revenue, cost: f"=(B{n}-C{n})/B{n}",
    "without_skill/run-2": lambda n, revenue, cost: (revenue - cost) / cost if revenue else None,
}

for run, margin in RUNS.items():
    book = Workbook()
    sheet = book.active
    sheet.title = "Q4"
    for row in (["Sales by region (synthetic)"], [], ["Region", "Revenue", "Cost", "Margin"]):
        sheet.append(row)
    for n, (region, revenue, cost) in enumerate(SALES, start=4):
        sheet.append([region, revenue, cost, margin(n, revenue, cost)])
        sheet[f"D{n}"].number_format = "0.0%"
    outputs = Path(__file__).parent / "runs/eval-margin" / run / "outputs"
    outputs.mkdir(parents=True, exist_ok=True)
    book.save(outputs / "sales.xlsx")
