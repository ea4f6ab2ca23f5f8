"""From the log to each student's result, and the rules that guard it."""
