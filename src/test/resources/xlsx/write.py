"""Writes the files beside it with XlsxWriter and openpyxl, which share no code with Ville's reader."""

from datetime import datetime
from pathlib import Path

import openpyxl
import xlsxwriter


def path(name):
    return Path(__file__).with_name(name + ".xlsx")


for name, from_1904 in [("cells", False), ("cells-1904", True)]:
    with xlsxwriter.Workbook(path(name), {"date_1904": from_1904, "default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        book.add_worksheet("About").write_row(0, 0, ["Exported by", "the shop"])
        sheet = book.add_worksheet("Log")
        sheet.write(0, 1, "Predictions for March")
        sheet.write_row(2, 1, ["id", "time", "prediction", "label", "note"])
        sheet.write_row(3, 1, ["a", datetime(2026, 3, 1, 12, 30, 15), 1.125, 0, "0,5"])
        sheet.write_row(4, 1, ["b", datetime(2026, 3, 2), True, False, None, None, "a remark beside the table"])
        sheet.write_row(5, 1, ["c", datetime(2026, 3, 3), None, 0])
        sheet.write_formula(5, 3, "=1/10", None, 0.1)
        sheet.write_formula(5, 5, "=1/0", None, "#DIV/0!")
        sheet.write_row(6, 1, ["d", datetime(2026, 3, 4), None, 0])
        sheet.write_number(6, 3, 5, book.add_format({"num_format": '[Red]0 "days"'}))
        sheet.write_row(8, 1, ["Total", None, 7.225, 0])

with xlsxwriter.Workbook(path("error")) as book:
    sheet = book.add_worksheet()
    sheet.write_column(0, 0, ["loss", 1])
    sheet.write_formula(2, 0, "=1/0", None, "#DIV/0!")

with xlsxwriter.Workbook(path("zeros")) as book:
    book.add_worksheet().write_column(0, 0, ["loss", "=1+1", "=2+2"])

with xlsxwriter.Workbook(path("sheets")) as book:
    book.add_worksheet("March").write_column(0, 0, ["loss", 1])
    book.add_worksheet("April").write_column(0, 0, ["loss", 2])

book = openpyxl.Workbook()
for row in [["id", "loss"], ["a", "=1+1"]]:
    book.active.append(row)
book.save(path("blanks"))
