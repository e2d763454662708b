"""A finished run as a workbook or a CSV file, for a person who has only a spreadsheet. It needs no Spark."""
