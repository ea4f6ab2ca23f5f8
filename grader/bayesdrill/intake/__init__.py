"""From a run's log to each student's attempt. Nothing here knows a run's file, a mark or an LMS's name."""
