"""What goes out to a class: sheets for students and for exams, and whether they are still in force."""
