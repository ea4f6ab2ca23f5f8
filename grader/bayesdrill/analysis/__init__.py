"""What a class's results say: item statistics and copy signals."""
