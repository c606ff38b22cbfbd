"""The rules. `clock`, `decisions` and `household` are written against `court.Court`, and so run both one
narrated reign (`single.OneCourt`) and many at once (`simulate.batch.ManyCourts`)."""
