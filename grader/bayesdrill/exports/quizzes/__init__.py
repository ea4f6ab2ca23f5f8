"""Quizzes that an LMS marks by itself. One recasting of the variants feeds a thin writer for each target."""
