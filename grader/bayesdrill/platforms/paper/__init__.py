"""Paper exams: the workbook in which answers and marks are typed, and the hand-ins that it makes."""
