# The runs are synthetic: make_runs.py wrote them.
runs: [runs]

let:
  rows: sheet("*.xlsx", "Q4")

rules:
  - name: keeps_the_data
    check: map(rows, .Revenue) == [1200, 950, 0]
  - name: no_error_values
    check: none(rows, string(.Margin ?? "") startsWith "#")
  - name: margin_is_right
    check: all(filter(rows, .Revenue > 0), near(.Margin, 1 - .Cost / .Revenue))
  - name: margin_is_a_formula
    check: cell("*.xlsx", "Q4!D4").formula != nil
  - name: shown_as_a_percentage
    check: cell("*.xlsx", "Q4!D4").format endsWith "%"
