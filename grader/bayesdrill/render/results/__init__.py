"""What a grading gives: feedback, grades, the report, and the cases to review."""
