"""What the pages of the instructor's desk show."""
