"""The built-in bank: a folder per topic, and in it a folder per exercise."""
