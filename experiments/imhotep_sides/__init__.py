"""The study behind `reports/imhotep-sides`: Imhotep's A sides against its B sides.

`playing` makes the data frames, with the help of `windfalls`. `answers` turns them into figures
with intervals, `sentences` into words, and `writing` into the report. The notebook beside the
report starts from the same frames.
"""
