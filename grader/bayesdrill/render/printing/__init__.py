"""Sheets and exams as PDF."""
