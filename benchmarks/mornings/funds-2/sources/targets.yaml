# Exported 2026-11-16. Weights are percent of securities, cash excluded.
band_points: 3
targets:
  AVWD: 40
  AVEM: 12
  NRSC: 8
  NREU: 10
  TQGB: 18
  TQCB: 7
  HLGD: 5
savings_plan:
  next_run: 2026-11-17
  amounts_eur: {AVWD: 500, AVEM: 150, TQGB: 250}
